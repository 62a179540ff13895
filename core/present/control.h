#pragma once

#include "core/base/phrase.h"
#include "core/cluster/settings.h"

#include <optional>
#include <string>

namespace faultline {

/// A numeric setting as a page offers it: the value in force, and a range that suits the data.
struct Control {
    const Setting* setting = nullptr;
    std::string key;
    /// Absent when it is off.
    std::optional<double> value;
    /// For the slider. A typed value may lie outside.
    double low = 0;
    double high = 1;
    int decimals = 2;
    Tone tone = Tone::plain;
    /// False when it decides nothing at present.
    bool inUse = true;
};

} // namespace faultline
