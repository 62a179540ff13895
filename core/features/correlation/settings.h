#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr auto correlationWindow =
    numberSetting("correlation.window_min", "Window, min", "15", {0, 100'000},
                  "Failures that start within this many minutes of each other are close in time.");
inline constexpr auto permutations =
    numberSetting("correlation.permutations", "Permutations", "999", {19, 1'000'000},
                  "How many times chance is redrawn. The least p is 1 over one more than this.");
inline constexpr auto hotspotLevel = numberSetting(
    "correlation.hotspot_q", "Hotspot q", "0.05", {0, 1},
    "The false discovery rate at which hotspots, repeat offenders and suspect jobs are listed.");

inline constexpr std::array ofCorrelation = {&correlationWindow, &permutations, &hotspotLevel};

} // namespace faultline::setting
