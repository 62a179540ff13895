#pragma once

#include "core/features/outliers/fleet.h"
#include "core/features/parts/drift.h"

namespace faultline::parts {

/// The nodes of one version are slow, or fail, more often than chance explains.
struct SharedVersion {
    const Versions* versions = nullptr;
    const Variant* variant = nullptr;
    /// The test in which they are the slowest; empty if they are drained or retested.
    std::string test;
    /// So many of the variant's nodes, and of the model's others.
    std::size_t hits = 0;
    std::size_t outOf = 0;
    std::size_t otherHits = 0;
    std::size_t others = 0;
    /// For a test, by how much their median is worse than the others', as a share of that.
    double loss = 0;
    /// Fisher's, multiplied by the number of comparisons.
    double p = 1;
};

/// `isFailing` is by NodeId.
std::vector<SharedVersion> findSharedVersions(const Drift& drift, const outliers::Fleets& fleets,
                                              const std::vector<bool>& isFailing);

/// Most nodes are slower in a test's latest round than in an earlier one, so that none stands out.
struct Slowdown {
    std::string test;
    Time before;
    Time after;
    std::size_t slower = 0;
    std::size_t nodes = 0;
    /// The median loss, as a share.
    double loss = 0;
    /// The changes of version on at least half of the nodes between the two rounds.
    std::vector<const Change*> changes = {};
};

std::vector<Slowdown> findSlowdowns(const DriftPtr& drift,
                                    const std::shared_ptr<const outliers::Fleets>& fleets);

} // namespace faultline::parts
