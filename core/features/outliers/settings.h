#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr Setting method{.key = "outliers.method",
                                .label = "Method",
                                .type = choice,
                                .fallback = "auto",
                                .choices = "auto|z|mad|both",
                                .help = "Which scores flag. auto uses z, and also MAD for a fleet under 10 "
                                        "or with a gross outlier."};
inline constexpr Setting subject{.key = "outliers.by",
                                 .label = "Compare",
                                 .type = choice,
                                 .fallback = "node",
                                 .choices = "node|gpu",
                                 .help =
                                     "Whether nodes (each by its worst GPU) or single GPUs are compared."};
inline constexpr Setting zLine{.key = "outliers.z",
                               .label = "z",
                               .fallback = "-2",
                               .min = -20,
                               .max = 0,
                               .help = "A z score below this is a warning, in the investigate tier."};
inline constexpr Setting madLine{.key = "outliers.mad",
                                 .label = "MAD",
                                 .fallback = "-2",
                                 .min = -100,
                                 .max = 0,
                                 .help =
                                     "A modified z score below this is a warning, in the investigate tier."};
inline constexpr Setting monitorLine{.key = "outliers.monitor",
                                     .label = "Monitor tier",
                                     .fallback = "-1.5",
                                     .min = -100,
                                     .max = 0,
                                     .help = "A score below this is in the monitor tier."};
inline constexpr Setting drainLine{.key = "outliers.drain",
                                   .label = "Drain tier",
                                   .fallback = "-3",
                                   .min = -100,
                                   .max = 0,
                                   .help = "A flagged score below this is in the drain tier."};
inline constexpr Setting leastEffect{
    .key = "outliers.least_effect",
    .label = "Least effect",
    .fallback = "0",
    .min = 0,
    .max = 100,
    .help = "A peer flag is dropped if the value is within this many percent of the median."};
inline constexpr Setting warnPercent{
    .key = "outliers.warn_pct",
    .label = "Warn from expected",
    .fallback = "3.5",
    .min = 0,
    .max = 1000,
    .help = "Where only an expected value is known, the warn line lies this many percent from it."};
inline constexpr Setting importedWarnPercent{
    .key = "outliers.superbench_warn_pct",
    .label = "Warn from SuperBench",
    .fallback = "5",
    .min = 0,
    .max = 1000,
    .help = "The same for an imported SuperBench baseline, whose own example rules allow 5 percent."};
inline constexpr Setting ghrPercent{
    .key = "outliers.ghr_pct",
    .label = "GHR from expected",
    .fallback = "7",
    .min = 0,
    .max = 1000,
    .help = "Where only an expected value is known, the GHR line lies this many percent from it."};

inline constexpr std::array ofOutliers = {&method,      &subject,     &zLine,
                                          &madLine,     &monitorLine, &drainLine,
                                          &leastEffect, &warnPercent, &importedWarnPercent,
                                          &ghrPercent};

} // namespace faultline::setting
