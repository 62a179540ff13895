#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr auto monitorDays =
    numberSetting("verdicts.monitor_days", "Monitor a closed fault, days", "7", {0, 3650},
                  "A node is monitored for this many days after a fault is closed.");
inline constexpr auto quietDays =
    numberSetting("verdicts.quiet_days", "Quiet days", "7", {0.01, 3650},
                  "A warning is closed when it has not come back for this many days.");
inline constexpr auto staleDays =
    numberSetting("verdicts.stale_days", "Stale after, days", "90", {0.01, 36'500},
                  "An uncorrected error of the host is closed when it has not come back for this many days.");
inline constexpr auto workHours =
    numberSetting("verdicts.work_hours", "A day's work, hours", "24", {0, 100'000},
                  "Work closes a fault no sooner than this many hours after it.");
inline constexpr auto workJobs =
    numberSetting("verdicts.work_jobs", "A day's work, jobs", "5", {1, 1'000'000},
                  "Work closes a fault when this many later jobs have completed.");
inline constexpr auto burstMinutes =
    numberSetting("verdicts.burst_min", "Burst, min", "5", {0.1, 1440},
                  "The lines of one fault within this many minutes are one burst.");
inline constexpr auto leastBursts =
    numberSetting("verdicts.least_bursts", "Least bursts", "3", {1, 1'000'000},
                  "A warning counts when it has this many bursts within the quiet days.");
inline constexpr auto aboveLikeNodes =
    numberSetting("verdicts.above_like_nodes", "Times like nodes", "5", {0, 1000},
                  "A warning, or a fault that comes back, counts when it is this many times as frequent as "
                  "the upper quartile of like nodes.");
inline constexpr auto floodLines =
    numberSetting("verdicts.flood_lines", "Lines of a flood", "100", {1, 1e9},
                  "A kernel error that no signature knows is a warning when a node logs it this many times.");
inline constexpr auto commonPercent = numberSetting(
    "verdicts.common_pct", "Common cause, percent", "50", {0, 100},
    "A check that fails in the same words on more than this share of like nodes has a common cause.");
inline constexpr auto flagChance =
    numberSetting("verdicts.chance", "Chance of a false flag", "0.05", {1e-12, 1},
                  "The chance, over all nodes and tests, that a healthy fleet gets a peer flag that counts.");
inline constexpr auto flagEffect =
    numberSetting("verdicts.least_effect", "Least effect of a flag", "2", {0, 100},
                  "A peer flag counts for a verdict only this many percent or more from the median.");

inline constexpr std::array ofLedger = {&monitorDays, &quietDays,     &staleDays,   &workHours,
                                        &workJobs,    &burstMinutes,  &leastBursts, &aboveLikeNodes,
                                        &floodLines,  &commonPercent, &flagChance,  &flagEffect};

} // namespace faultline::setting
