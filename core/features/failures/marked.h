#pragma once

#include "core/cluster/scope.h"
#include "core/features/failures/outages.h"

namespace faultline::failures {

/// The outages that the user has pointed at, in order. They are highlighted, and filter nothing.
using OutageIndexes = std::vector<OutageAt>;

/// An outage by names, so that it outlives a new detection.
using OutageName = std::pair<std::string, Time>;
std::vector<OutageName> namesOf(const Outages& outages, const OutageIndexes& marked);
/// Those that still exist.
OutageIndexes findNamed(const Outages& outages, std::span<const OutageName> names);

/// Those of a node, or of a group's nodes.
OutageIndexes outagesOf(const Outages& outages, Ref subject);

/// The nodes of these outages, from their last lines until they were back.
Scope scopeAround(const Outages& outages, const OutageIndexes& marked);

} // namespace faultline::failures
