#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr auto quickFailure =
    numberSetting("blackholes.quick_s", "Quick failure, s", "120", {1, 86'400},
                  "A job that fails within this many seconds of its start failed quickly.");
inline constexpr auto blackHoleLevel =
    numberSetting("blackholes.p", "Black hole p", "0.05", {1e-300, 1},
                  "The most chance that any healthy node of the case is called a black hole.");
inline constexpr auto replayFailures =
    numberSetting("replay.failures", "Quick failures", "3", {1, 1000},
                  "The replayed rule drains a node after this many quick failures in a row.");
inline constexpr auto replayUsers = numberSetting("replay.users", "From users", "2", {1, 1000},
                                                  "Those failures must be of at least this many users.");
inline constexpr auto replayWindow = numberSetting("replay.window_min", "Within, min", "60", {1, 100'000},
                                                   "They must lie within this many minutes.");
inline constexpr auto replayRepair =
    numberSetting("replay.drained_h", "Drained for, h", "8", {0.1, 10'000},
                  "How long a drained node stays out until somebody has looked at it.");

inline constexpr std::array ofBlackholes = {&quickFailure, &blackHoleLevel, &replayFailures,
                                            &replayUsers,  &replayWindow,   &replayRepair};

} // namespace faultline::setting
