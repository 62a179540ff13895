#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr auto method = choiceSetting(
    "outliers.method", "Method", "auto", "auto|z|mad|both",
    "Which scores flag. auto uses z, and also MAD for a fleet under 10 or with a gross outlier.");
inline constexpr auto subject =
    choiceSetting("outliers.by", "Compare", "node", "node|gpu",
                  "Whether nodes (each by its worst GPU) or single GPUs are compared.");
inline constexpr auto zLine = numberSetting("outliers.z", "z", "-2", {-20, 0},
                                            "A z score below this is a warning, in the investigate tier.");
inline constexpr auto madLine =
    numberSetting("outliers.mad", "MAD", "-2", {-100, 0},
                  "A modified z score below this is a warning, in the investigate tier.");
inline constexpr auto monitorLine = numberSetting("outliers.monitor", "Monitor tier", "-1.5", {-100, 0},
                                                  "A score below this is in the monitor tier.");
inline constexpr auto drainLine = numberSetting("outliers.drain", "Drain tier", "-3", {-100, 0},
                                                "A flagged score below this is in the drain tier.");
inline constexpr auto leastEffect =
    numberSetting("outliers.least_effect", "Least effect", "0", {0, 100},
                  "A peer flag is dropped if the value is within this many percent of the median.");
inline constexpr auto warnPercent =
    numberSetting("outliers.warn_pct", "Warn from expected", "3.5", {0, 1000},
                  "Where only an expected value is known, the warn line lies this many percent from it.");
inline constexpr auto importedWarnPercent =
    numberSetting("outliers.superbench_warn_pct", "Warn from SuperBench", "5", {0, 1000},
                  "The same for an imported SuperBench baseline, whose own example rules allow 5 percent.");
inline constexpr auto ghrPercent =
    numberSetting("outliers.ghr_pct", "GHR from expected", "7", {0, 1000},
                  "Where only an expected value is known, the GHR line lies this many percent from it.");

inline constexpr std::array ofOutliers = {&method,      &subject,     &zLine,
                                          &madLine,     &monitorLine, &drainLine,
                                          &leastEffect, &warnPercent, &importedWarnPercent,
                                          &ghrPercent};

} // namespace faultline::setting
