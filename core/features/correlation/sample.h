#pragma once

#include "core/features/correlation/correlation.h"
#include "core/stats/close_pairs.h"

namespace faultline::correlation {

/// The failures that one test counts, and the nodes among which it redraws them.
struct Sample {
    std::vector<NodeId> population;
    /// Places in `population`, of the nodes that were watched at much the same times. Only those trade
    /// places.
    std::vector<std::vector<std::uint32_t>> strata;
    /// Microseconds, in order.
    std::vector<std::int64_t> times;
    /// For each failure, its node's place in `population`.
    std::vector<std::uint32_t> seats;
    stats::ClosePairs close;
    /// Close pairs of one node. No test counts them.
    std::uint64_t ownPairs = 0;
    /// Only in a logical sample: whether each failure's node also failed in the window before it.
    std::vector<bool> repeats;

    void setWindow(Duration window);
    std::uint64_t pairs() const { return close.all() - ownPairs; }
};

Sample temporalSample(const Correlation& correlation);
/// Of the nodes that have a place in the topology.
Sample spatialSample(const Correlation& correlation);
/// Jobs run on neighbours, so this leaves out what took a whole rack or chassis at once.
Sample logicalSample(const Correlation& correlation);

/// One level of the topology, over a sample's population.
class Grouping {
public:
    Grouping(const Topology& topology, std::size_t level, const Sample& sample);

    /// The close pairs that share a group, had each failure been on the node at `seats`.
    /// `seats` must keep the failures of one node together, as a permutation of the nodes does.
    std::uint64_t pairs(const Sample& sample, std::span<const std::uint32_t> seats) const;
    /// The chance that the nodes of one of the sample's close pairs share a group, once they trade places.
    double chance(const Sample& sample) const;

private:
    std::vector<std::uint32_t> labelOfSeat_;
    std::size_t labelCount_ = 0;
    std::vector<std::size_t> stratumOfSeat_;
    /// For each two strata, the chance that a node of one shares a group with another node of the other.
    std::vector<std::vector<double>> chances_;
};

/// However far apart in time.
double pairsOfDifferentNodes(const Sample& sample);

} // namespace faultline::correlation
