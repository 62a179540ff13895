#pragma once

#include "core/cluster/measurement.h"

namespace faultline {

/// The id of the fault of a benchmark whose own check of its results failed, and the end of the name of a
/// metric that tells of such a check.
inline constexpr std::string_view wrongResults = "wrong_results";

inline bool tellsOfWrongResults(const Metric& metric) {
    return metric.kind == Metric::Kind::outcome && metric.name.ends_with(wrongResults);
}

/// Other failures, such as a benchmark's exit code, may be its software's fault, which no new node would
/// mend.
inline bool failureCondemns(const Metric& metric) {
    return metric.name == thermalTest || metric.name == fabricTest || tellsOfWrongResults(metric);
}

} // namespace faultline
