#pragma once

#include "core/cluster/check_result.h"
#include "core/cluster/downtime.h"
#include "core/cluster/job.h"

#include <unordered_map>

// Merges duplicate records: exports overlap, and slurmctld's log repeats what accounting says.
namespace faultline {

/// Each source's place in an order that does not depend on the order of import. It breaks ties.
using SourceOrder = std::unordered_map<SourceId, std::size_t>;

/// Merges the records of each attempt into one job, and sorts by start and then id.
void reconcileJobs(std::vector<Job>& jobs, const SourceOrder& order);

/// Applies the returns, drops repeats, and sorts by start and then node.
void reconcileDowntimes(std::vector<Downtime>& downtimes, const SourceOrder& order);

/// Where two copies of a log of checks both hold a failure, leaves one. `checks` are in order of time, and
/// stay so.
void reconcileChecks(std::vector<CheckResult>& checks);

} // namespace faultline
