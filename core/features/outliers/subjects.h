#pragma once

#include "core/features/outliers/fleet.h"

// The first step of forming fleets: from records to subjects, not yet scored.
namespace faultline::outliers {

/// Marks each run that another is known to have followed.
void markSuperseded(std::span<PastRun> runs, const Snapshot& snapshot);
/// The runs that are not marked as superseded.
std::vector<PastRun> countingRuns(std::vector<PastRun> runs);
/// The run nearest the median of those with a value, carrying that median. `runs` must not be empty.
PastRun medianRun(std::span<const PastRun> runs);

/// One subject a node, or one a GPU.
void addReadings(Fleet& fleet, std::span<const Reading> readings, const ScopeFilter& scope, bool byGpu);

/// A fleet for each class of run.
std::vector<Fleet> ncclFleets(const std::shared_ptr<const Snapshot>& snapshot, const ScopeFilter& scope);

} // namespace faultline::outliers
