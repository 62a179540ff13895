#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr Setting correlationWindow{
    .key = "correlation.window_min",
    .label = "Window, min",
    .fallback = "15",
    .min = 0,
    .max = 100'000,
    .help = "Failures that start within this many minutes of each other are close in time."};
inline constexpr Setting permutations{
    .key = "correlation.permutations",
    .label = "Permutations",
    .fallback = "999",
    .min = 19,
    .max = 1'000'000,
    .help = "How many times chance is redrawn. The least p is 1 over one more than this."};
inline constexpr Setting hotspotLevel{
    .key = "correlation.hotspot_q",
    .label = "Hotspot q",
    .fallback = "0.05",
    .min = 0,
    .max = 1,
    .help = "The false discovery rate at which hotspots, repeat offenders and suspect jobs are listed."};

inline constexpr std::array ofCorrelation = {&correlationWindow, &permutations, &hotspotLevel};

} // namespace faultline::setting
