#pragma once

#include "core/cluster/scope.h"
#include "core/features/failures/outages.h"

namespace faultline::failures {

/// The outages that the user has marked, sorted. They are highlighted, and filter nothing.
using OutageIndexes = std::vector<OutageAt>;

/// An outage's node name and start, which stay valid when outages are detected again.
using OutageName = std::pair<std::string, Time>;
std::vector<OutageName> namesOf(const Outages& outages, const OutageIndexes& marked);
/// The named outages that still exist.
OutageIndexes findNamed(const Outages& outages, std::span<const OutageName> names);

/// Whether `subject` is the node, or a group that holds it.
bool isPartOf(NodeId node, Ref subject, const Topology& topology);
/// The outages of a node, or of a group's nodes.
OutageIndexes outagesOf(const Outages& outages, Ref subject);

/// A scope of these outages' nodes, from shortly before they went down until they were back.
Scope scopeAround(const Outages& outages, const OutageIndexes& marked);

} // namespace faultline::failures
