#pragma once

#include "core/cluster/scope.h"
#include "core/cluster/snapshot.h"
#include "core/present/section.h"

#include <memory>

namespace faultline::jobs {

/// The jobs of a selection.
struct JobList {
    std::shared_ptr<const Snapshot> snapshot;
    /// They point into the snapshot, and keep its order.
    std::vector<const Job*> jobs;
};

/// The jobs that ran on any node of the scope, at any moment of its time range.
JobList select(std::shared_ptr<const Snapshot> snapshot, const Scope& scope);

/// A row for each attempt.
Table jobTable(const JobList& list);
/// The number of jobs in each state, and the table of jobs.
std::vector<Section> describe(const JobList& list);

} // namespace faultline::jobs
