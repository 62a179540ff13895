#pragma once

#include "core/features/outliers/fleet.h"

// The first step of forming fleets: from records to subjects, not yet scored.
namespace faultline::outliers {

/// Marks each run that is known to have a later one.
void markSuperseded(std::span<PastRun> runs, const Snapshot& snapshot);
/// The runs that are not marked as superseded.
std::vector<PastRun> countingRuns(std::vector<PastRun> runs);
/// The run nearest the median, with its value replaced by that median. `runs` must not be empty.
PastRun medianRun(std::span<const PastRun> runs);

/// Adds a subject for each node or, with `byGpu`, for each GPU.
void addReadings(Fleet& fleet, std::span<const Reading> readings, const ScopeFilter& scope, bool byGpu);

/// A fleet for each class of run.
std::vector<Fleet> ncclFleets(const std::shared_ptr<const Snapshot>& snapshot, const ScopeFilter& scope);

} // namespace faultline::outliers
