#pragma once

#include "core/base/phrase.h"
#include "core/cluster/setting_list.h"

#include <optional>
#include <string>

namespace faultline {

/// A numeric setting as a page offers it: its current value, and a range that suits the data.
struct Control {
    const Setting* setting = nullptr;
    std::string key;
    /// Absent when the setting is off.
    std::optional<double> value;
    /// The slider's range. A typed value may lie outside it.
    double low = 0;
    double high = 1;
    int decimals = 2;
    Tone tone = Tone::plain;
    /// False when the setting has no effect with the current method.
    bool inUse = true;
};

} // namespace faultline
