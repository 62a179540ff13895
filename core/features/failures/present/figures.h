#pragma once

#include "core/features/failures/marked.h"
#include "core/features/failures/reliability.h"
#include "core/present/figure.h"

namespace faultline::failures {

Axis axisOver(const Period& period);

/// Outages by node and time, over the jobs if `withJobs`.
Figure timeline(const ReliabilityPtr& reliability, const OutageIndexes& marked, bool withJobs);
/// The outage that a key of the timeline stands for. Absent for the key of a job.
std::optional<OutageAt> outageOfKey(const Outages& outages, std::uint32_t key);

/// A map of every rack and slot, with its failures in the selection.
Figure room(const ReliabilityPtr& reliability);

} // namespace faultline::failures
