#pragma once

#include "core/cluster/ids.h"
#include "core/cluster/scope.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace faultline::findings {

/// What a page must have open for a claim to be seen on it.
struct Proof {
    /// Each is a key from pages.h, and its value.
    std::vector<std::pair<std::string, std::string>> choices = {};
    /// For the Logs page.
    std::optional<LineFilter> lines = {};
    /// For a claim that no page shows: the place to open in its source.
    std::optional<Evidence> place = {};
};

} // namespace faultline::findings
