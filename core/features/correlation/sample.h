#pragma once

#include "core/features/correlation/correlation.h"
#include "core/stats/close_pairs.h"

namespace faultline::correlation {

/// The failures that one test counts, and the nodes among which it permutes them.
struct Sample {
    std::vector<NodeId> population;
    /// Indexes into `population`, grouped by when the nodes were watched. Nodes are permuted within a group.
    std::vector<std::vector<std::uint32_t>> strata;
    /// The start of each failure in microseconds, sorted.
    std::vector<std::int64_t> times;
    /// For each failure, its node's index in `population`.
    std::vector<std::uint32_t> nodeIndexes;
    stats::ClosePairs close;
    /// The close pairs with both failures on one node. No test counts them.
    std::uint64_t ownPairs = 0;
    /// Set only by logicalSample(): whether each failure's node also failed in the window before it.
    std::vector<bool> repeats;

    void setWindow(Duration window);
    std::uint64_t pairs() const { return close.all() - ownPairs; }
};

Sample temporalSample(const Correlation& correlation);
/// The failures of the nodes that are in some group of the topology.
Sample spatialSample(const Correlation& correlation);
/// The sample for shared jobs. Jobs run on neighbours, so failures of a whole group are left out.
Sample logicalSample(const Correlation& correlation);

/// One level of the topology, over a sample's population.
class Grouping {
public:
    Grouping(const Topology& topology, std::size_t level, const Sample& sample);

    /// Counts the close pairs that share a group, had the failures been on `nodeIndexes`. Those must keep the
    /// failures of one node together, as a permutation of the nodes does.
    std::uint64_t pairs(const Sample& sample, std::span<const std::uint32_t> nodeIndexes) const;
    /// The probability that the nodes of a close pair share a group, after the nodes are permuted.
    double chance(const Sample& sample) const;

private:
    std::vector<std::uint32_t> labelOfNode_;
    std::size_t labelCount_ = 0;
    std::vector<std::size_t> stratumOfNode_;
    /// For each two strata, the chance that a node of one shares a group with another node of the other.
    std::vector<std::vector<double>> chances_;
};

/// The number of pairs of failures on different nodes, however far apart in time.
double pairsOfDifferentNodes(const Sample& sample);

} // namespace faultline::correlation
