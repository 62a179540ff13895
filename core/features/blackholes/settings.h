#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr Setting quickFailure{
    .key = "blackholes.quick_s",
    .label = "Quick failure, s",
    .fallback = "120",
    .min = 1,
    .max = 86'400,
    .help = "A job that fails within this many seconds of its start failed quickly."};
inline constexpr Setting blackHoleLevel{
    .key = "blackholes.p",
    .label = "Black hole p",
    .fallback = "0.05",
    .min = 1e-300,
    .max = 1,
    .help = "The most chance that any healthy node of the case is called a black hole."};
inline constexpr Setting replayFailures{
    .key = "replay.failures",
    .label = "Quick failures",
    .fallback = "3",
    .min = 1,
    .max = 1000,
    .help = "The replayed rule drains a node after this many quick failures in a row."};
inline constexpr Setting replayUsers{.key = "replay.users",
                                     .label = "From users",
                                     .fallback = "2",
                                     .min = 1,
                                     .max = 1000,
                                     .help = "Those failures must be of at least this many users."};
inline constexpr Setting replayWindow{.key = "replay.window_min",
                                      .label = "Within, min",
                                      .fallback = "60",
                                      .min = 1,
                                      .max = 100'000,
                                      .help = "They must lie within this many minutes."};
inline constexpr Setting replayRepair{
    .key = "replay.drained_h",
    .label = "Drained for, h",
    .fallback = "8",
    .min = 0.1,
    .max = 10'000,
    .help = "How long a drained node stays out until somebody has looked at it."};

inline constexpr std::array ofBlackholes = {&quickFailure, &blackHoleLevel, &replayFailures,
                                            &replayUsers,  &replayWindow,   &replayRepair};

} // namespace faultline::setting
