#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr Setting monitorDays{.key = "verdicts.monitor_days",
                                     .label = "Monitor a closed fault, days",
                                     .fallback = "7",
                                     .min = 0,
                                     .max = 3650,
                                     .help =
                                         "A node is monitored for this many days after a fault is closed."};
inline constexpr Setting quietDays{.key = "verdicts.quiet_days",
                                   .label = "Quiet days",
                                   .fallback = "7",
                                   .min = 0.01,
                                   .max = 3650,
                                   .help =
                                       "A warning is closed when it has not come back for this many days."};
inline constexpr Setting staleDays{
    .key = "verdicts.stale_days",
    .label = "Stale after, days",
    .fallback = "90",
    .min = 0.01,
    .max = 36'500,
    .help = "An uncorrected error of the host is closed when it has not come back for this many days."};
inline constexpr Setting workHours{.key = "verdicts.work_hours",
                                   .label = "A day's work, hours",
                                   .fallback = "24",
                                   .min = 0,
                                   .max = 100'000,
                                   .help = "Work closes a fault no sooner than this many hours after it."};
inline constexpr Setting workJobs{.key = "verdicts.work_jobs",
                                  .label = "A day's work, jobs",
                                  .fallback = "5",
                                  .min = 1,
                                  .max = 1'000'000,
                                  .help = "Work closes a fault when this many later jobs have completed."};
inline constexpr Setting burstMinutes{.key = "verdicts.burst_min",
                                      .label = "Burst, min",
                                      .fallback = "5",
                                      .min = 0.1,
                                      .max = 1440,
                                      .help =
                                          "The lines of one fault within this many minutes are one burst."};
inline constexpr Setting leastBursts{
    .key = "verdicts.least_bursts",
    .label = "Least bursts",
    .fallback = "3",
    .min = 1,
    .max = 1'000'000,
    .help = "A warning counts when it has this many bursts within the quiet days."};
inline constexpr Setting aboveLikeNodes{
    .key = "verdicts.above_like_nodes",
    .label = "Times like nodes",
    .fallback = "5",
    .min = 0,
    .max = 1000,
    .help = "A warning, or a fault that comes back, counts when it is this many times as frequent as the "
            "upper quartile of like nodes."};
inline constexpr Setting floodLines{
    .key = "verdicts.flood_lines",
    .label = "Lines of a flood",
    .fallback = "100",
    .min = 1,
    .max = 1e9,
    .help = "A kernel error that no signature knows is a warning when a node logs it this many times."};
inline constexpr Setting commonPercent{
    .key = "verdicts.common_pct",
    .label = "Common cause, percent",
    .fallback = "50",
    .min = 0,
    .max = 100,
    .help = "A check that fails in the same words on more than this share of like nodes has a common cause."};
inline constexpr Setting flagChance{
    .key = "verdicts.chance",
    .label = "Chance of a false flag",
    .fallback = "0.05",
    .min = 1e-12,
    .max = 1,
    .help = "The chance, over all nodes and tests, that a healthy fleet gets a peer flag that counts."};
inline constexpr Setting flagEffect{
    .key = "verdicts.least_effect",
    .label = "Least effect of a flag",
    .fallback = "2",
    .min = 0,
    .max = 100,
    .help = "A peer flag counts for a verdict only this many percent or more from the median."};

inline constexpr std::array ofLedger = {&monitorDays, &quietDays,     &staleDays,   &workHours,
                                        &workJobs,    &burstMinutes,  &leastBursts, &aboveLikeNodes,
                                        &floodLines,  &commonPercent, &flagChance,  &flagEffect};

} // namespace faultline::setting
