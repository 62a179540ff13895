#pragma once

#include "core/cluster/snapshot.h"

namespace faultline::topology {

/// A value for topology.pattern that the nodes' names suggest. It is only ever offered: what looks like a
/// rack in a name may be a subnet or a model.
struct PatternOffer {
    std::string pattern;
    /// "The names suggest 4 racks: cpu-23-1 would be in rack 23."
    Phrase sentence;
};

/// Absent if the case has a topology, or if the names do not fall into groups of the size of racks.
std::optional<PatternOffer> offerPattern(const Snapshot& snapshot);

} // namespace faultline::topology
