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
inline constexpr Term postmortem{"postmortem", "Post-mortem"};
inline constexpr Term health{"health", "Health"};
inline constexpr Term telemetry{"telemetry", "Telemetry"};
inline constexpr Term prediction{"prediction", "Prediction"};
inline constexpr Term hardware{"hardware", "Hardware"};

} // namespace faultline::page

// The keys under which the window keeps what a page has open, where a finding needs to set that.
namespace faultline::pageChoices {

/// The title of a family of runs.
inline constexpr const char* ncclRuns = "nccl.runs";
/// A job's id.
inline constexpr const char* postmortemJob = "postmortem.job";
/// A card, a cable or a switch, by its key; or `versionsItem`.
inline constexpr const char* hardwareItem = "hardware.item";
inline constexpr const char* versionsItem = "versions";
/// The title of a tab of the Telemetry page, and the names of a component and of a metric.
inline constexpr const char* telemetryView = "telemetry.view";
inline constexpr const char* telemetryMember = "telemetry.member";
inline constexpr const char* telemetryMetric = "telemetry.metric";

} // namespace faultline::pageChoices
