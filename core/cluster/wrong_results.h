#pragma once

#include "core/cluster/measurement.h"

namespace faultline {

/// The id of the fault for a benchmark that computed wrong results. It also ends the name of a metric that
/// holds the outcome of such a check.
inline constexpr std::string_view wrongResults = "wrong_results";

inline bool tellsOfWrongResults(const Metric& metric) {
    return metric.kind == Metric::Kind::outcome && metric.name.ends_with(wrongResults);
}

/// Whether failing this test shows a hardware fault. Other failures, such as an exit code, may be the
/// software's.
inline bool failureCondemns(const Metric& metric) {
    return metric.name == thermalTest || metric.name == fabricTest || tellsOfWrongResults(metric);
}

} // namespace faultline
