#pragma once

#include "core/base/value.h"

// The pages that findings lead to. A case stores a page's key, and people and JSON get its label. A page that
// only its own feature names is declared in that feature.
namespace faultline::page {

inline constexpr Term overview{"overview", "Overview"};
inline constexpr Term outliers{"outliers", "Outliers"};
inline constexpr Term nccl{"nccl", "NCCL"};
inline constexpr Term bisection{"bisection", "Bisection"};
inline constexpr Term logs{"logs", "Logs"};
inline constexpr Term failures{"failures", "Failures"};
inline constexpr Term jobs{"jobs", "Jobs"};
inline constexpr Term health{"health", "Health"};
inline constexpr Term telemetry{"telemetry", "Telemetry"};
inline constexpr Term prediction{"prediction", "Prediction"};

} // namespace faultline::page
