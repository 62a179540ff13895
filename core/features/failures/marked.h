#pragma once

#include "core/features/failures/outages.h"
#include "core/cluster/scope.h"

namespace faultline::failures {

/// The outages that the user has pointed at, in order. They are highlighted, and filter nothing.
using Marked = std::vector<OutageAt>;

/// An outage by names, so that it outlives a new detection.
using OutageName = std::pair<std::string, Time>;
std::vector<OutageName> namesOf(const Outages& outages, const Marked& marked);
/// Those that still exist.
Marked findNamed(const Outages& outages, std::span<const OutageName> names);

/// Those of a node, or of a group's nodes.
Marked outagesOf(const Outages& outages, Ref subject);

/// The nodes of these outages, from their last lines until they were back.
Scope scopeAround(const Outages& outages, const Marked& marked);

} // namespace faultline::failures
