#include "core/features/correlation/sample.h"

#include "core/base/ranges.h"

#include <numeric>

namespace faultline::correlation {
namespace {

bool isPlaced(const Topology& topology, NodeId node) {
    for (std::size_t level = 0; level < topology.levels().size(); ++level) {
        if (topology.groupOf(node, level)) {
            return true;
        }
    }
    return false;
}

/// Groups the nodes by when they were watched. Racks with logs of different weeks cannot fail together.
std::vector<std::vector<std::uint32_t>> strataOf(const failures::Reliability& reliability,
                                                 std::span<const NodeId> population) {
    constexpr std::size_t mostStrata = 32;
    const auto watchOf = [&](std::uint32_t nodeIndex) -> const auto& {
        return reliability.outages->watches[indexOf(population[nodeIndex])];
    };
    const auto areAlike = [&](const failures::Periods& a, const failures::Periods& b) {
        if (a == b || !reliability.span) {
            return true;
        }
        const double shared = sumOf(failures::within(a, *reliability.span),
                                    [&](const Period& part) { return failures::secondsWithin(part, b); });
        return 2 * shared >= std::max(failures::secondsWithin(*reliability.span, a),
                                      failures::secondsWithin(*reliability.span, b));
    };
    std::vector<std::vector<std::uint32_t>> strata;
    for (std::uint32_t nodeIndex = 0; nodeIndex < population.size(); ++nodeIndex) {
        const auto like = std::ranges::find_if(
            strata, [&](const auto& stratum) { return areAlike(watchOf(stratum[0]), watchOf(nodeIndex)); });
        if (like != strata.end()) {
            like->push_back(nodeIndex);
        } else {
            strata.resize(std::min(strata.size() + 1, mostStrata));
            strata.back().push_back(nodeIndex);
        }
    }
    return strata;
}

Sample sampleOf(const Correlation& correlation, const std::function<bool(NodeId)>& belongs,
                bool wholeGroupsToo) {
    const auto& reliability = *correlation.reliability;
    Sample sample;
    std::vector<std::optional<std::uint32_t>> indexOfNode(correlation.snapshot().nodeCount());
    for (const auto node : reliability.population) {
        if (belongs(node)) {
            indexOfNode[indexOf(node)] = static_cast<std::uint32_t>(sample.population.size());
            sample.population.push_back(node);
        }
    }
    for (const auto at : reliability.failures) {
        const auto& outage = reliability.outage(at);
        const auto* event = correlation.outages().eventOf(outage);
        if (const auto nodeIndex = indexOfNode[indexOf(outage.node)];
            nodeIndex && (wholeGroupsToo || event == nullptr || !event->group)) {
            sample.times.push_back(microsOf(outage.start));
            sample.nodeIndexes.push_back(*nodeIndex);
        }
    }
    sample.strata = strataOf(reliability, sample.population);
    sample.setWindow(correlation.window);
    return sample;
}

} // namespace

void Sample::setWindow(Duration window) {
    close.reset(times, window.count());
    ownPairs = close.sharing(nodeIndexes, population.size());
}

Sample temporalSample(const Correlation& correlation) {
    return sampleOf(correlation, [](NodeId) { return true; }, true);
}

Sample spatialSample(const Correlation& correlation) {
    return sampleOf(
        correlation, [&](NodeId node) { return isPlaced(correlation.snapshot().topology(), node); }, true);
}

Sample logicalSample(const Correlation& correlation) {
    const auto& topology = correlation.snapshot().topology();
    const auto& jobs = correlation.outages().activity->jobs;
    auto sample = sampleOf(
        correlation,
        [&](NodeId node) {
            return topology.levels().empty() || isPlaced(topology, node) || !jobs.of(node).empty();
        },
        false);
    std::vector<std::optional<std::size_t>> latest(sample.population.size());
    for (std::size_t at = 0; at < sample.nodeIndexes.size(); ++at) {
        sample.repeats.push_back(latest[sample.nodeIndexes[at]] >= sample.close.firstCloseTo(at));
        latest[sample.nodeIndexes[at]] = at;
    }
    return sample;
}

Grouping::Grouping(const Topology& topology, std::size_t level, const Sample& sample)
    : stratumOfNode_(sample.population.size()) {
    std::vector<std::optional<std::uint32_t>> labelOfGroup(topology.groups().size());
    for (const auto node : sample.population) {
        // A node with no group here is a group of its own.
        auto label = static_cast<std::uint32_t>(labelCount_);
        if (const auto group = topology.groupOf(node, level)) {
            label = *(labelOfGroup[indexOf(*group)] = labelOfGroup[indexOf(*group)].value_or(label));
        }
        labelCount_ += label == labelCount_ ? 1 : 0;
        labelOfNode_.push_back(label);
    }
    std::vector<std::vector<double>> nodesOfLabel;
    for (const auto& stratum : sample.strata) {
        auto& nodes = nodesOfLabel.emplace_back(labelCount_);
        for (const auto nodeIndex : stratum) {
            ++nodes[labelOfNode_[nodeIndex]];
            stratumOfNode_[nodeIndex] = nodesOfLabel.size() - 1;
        }
    }
    for (std::size_t a = 0; a < nodesOfLabel.size(); ++a) {
        auto& chances = chances_.emplace_back();
        for (std::size_t b = 0; b < nodesOfLabel.size(); ++b) {
            const double withItself = a == b ? static_cast<double>(sample.strata[a].size()) : 0;
            const double pairs =
                static_cast<double>(sample.strata[a].size() * sample.strata[b].size()) - withItself;
            const double sharing = std::inner_product(nodesOfLabel[a].begin(), nodesOfLabel[a].end(),
                                                      nodesOfLabel[b].begin(), -withItself);
            chances.push_back(pairs > 0 ? sharing / pairs : 0);
        }
    }
}

std::uint64_t Grouping::pairs(const Sample& sample, std::span<const std::uint32_t> nodeIndexes) const {
    const auto labels = mapped(nodeIndexes, [&](std::uint32_t nodeIndex) { return labelOfNode_[nodeIndex]; });
    return sample.close.sharing(labels, labelCount_) - sample.ownPairs;
}

double Grouping::chance(const Sample& sample) const {
    if (chances_.size() < 2 || sample.pairs() == 0) {
        return chances_.size() == 1 ? chances_[0][0] : 0;
    }
    // The counts of failures in the window before the current one, by stratum and by node.
    std::vector<double> ofStratum(chances_.size());
    std::vector<double> ofNode(stratumOfNode_.size());
    double sum = 0;
    for (std::size_t at = 0, first = 0; at < sample.nodeIndexes.size(); ++at) {
        for (; first < sample.close.firstCloseTo(at); ++first) {
            --ofNode[sample.nodeIndexes[first]];
            --ofStratum[stratumOfNode_[sample.nodeIndexes[first]]];
        }
        const auto stratum = stratumOfNode_[sample.nodeIndexes[at]];
        const auto& chances = chances_[stratum];
        sum += std::inner_product(chances.begin(), chances.end(), ofStratum.begin(), 0.0) -
               (chances[stratum] * ofNode[sample.nodeIndexes[at]]);
        ++ofNode[sample.nodeIndexes[at]];
        ++ofStratum[stratum];
    }
    return sum / static_cast<double>(sample.pairs());
}

double pairsOfDifferentNodes(const Sample& sample) {
    const auto count = static_cast<double>(sample.nodeIndexes.size());
    std::vector<std::uint32_t> earlier(sample.population.size());
    const double ofOneNode = sumOf(sample.nodeIndexes, [&](auto node) -> double { return earlier[node]++; });
    return std::max(0.0, (count * (count - 1) / 2) - ofOneNode);
}

} // namespace faultline::correlation
