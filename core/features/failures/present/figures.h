#pragma once

#include "core/features/failures/marked.h"
#include "core/features/failures/reliability.h"
#include "core/present/figure.h"

namespace faultline::failures {

Axis axisOver(const Period& period);

/// Outages by node and time, over the jobs if `withJobs`.
Figure timeline(const ReliabilityPtr& reliability, const OutageIndexes& marked, bool withJobs);
/// Absent if a key of the timeline's stands for no outage.
std::optional<OutageAt> outageOfKey(const Outages& outages, std::uint32_t key);

/// Every rack and slot, with its failures in the selection.
Figure room(const ReliabilityPtr& reliability);

/// Adds the failures of the selected nodes, over all time, to an overview of the logs, or makes one of them.
Figure withFailures(Figure overview, const Outages& outages, const Scope& scope);

} // namespace faultline::failures
