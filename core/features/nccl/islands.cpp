#include "core/features/nccl/islands.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace faultline::nccl {
namespace {

constexpr std::size_t leastSlowPairs = 3;

struct Edge {
    std::size_t a;
    std::size_t b;
    bool fast;
};

/// Clusters nodes by label propagation, in which fast pairs attract and slow pairs repel, and then merges
/// clusters likewise. Unlike connected components, this survives a few stray results.
std::vector<std::size_t> cluster(std::span<const Edge> edges, std::size_t nodes) {
    std::vector<std::size_t> labels(nodes);
    std::iota(labels.begin(), labels.end(), 0);
    std::vector<std::vector<std::pair<std::size_t, int>>> partners(nodes);
    for (const auto& [a, b, fast] : edges) {
        partners[a].emplace_back(b, fast ? 1 : -1);
        partners[b].emplace_back(a, fast ? 1 : -1);
    }
    for (bool moved = true; std::exchange(moved, false);) {
        for (std::size_t node = 0; node < nodes; ++node) {
            std::map<std::size_t, int> votes{{labels[node], 0}};
            for (const auto& [partner, vote] : partners[node]) {
                votes[labels[partner]] += vote;
            }
            const auto best =
                std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
            if (best->second > votes[labels[node]]) {
                labels[node] = best->first;
                moved = true;
            }
        }
        std::map<std::pair<std::size_t, std::size_t>, int> between;
        for (const auto& [a, b, fast] : edges) {
            between[std::minmax(labels[a], labels[b])] += fast ? 1 : -1;
        }
        std::set<std::size_t> merged;
        for (const auto& [pair, votes] : between) {
            if (pair.first != pair.second && votes > 0 && !merged.contains(pair.first) &&
                !merged.contains(pair.second)) {
                std::ranges::replace(labels, pair.second, pair.first);
                merged.insert({pair.first, pair.second});
                moved = true;
            }
        }
    }
    return labels;
}

struct Split {
    std::vector<std::vector<NodeId>> islands;
    std::size_t slowPairs = 0;
};

Split splitOf(std::span<const Edge> edges, std::size_t nodes) {
    const auto labels = cluster(edges, nodes);
    std::map<std::size_t, std::vector<NodeId>> members;
    for (std::size_t node = 0; node < nodes; ++node) {
        members[labels[node]].push_back(idAt<NodeId>(node));
    }
    // A single node that is slow with every partner is a bad node, and not an island.
    std::erase_if(members, [](const auto& entry) { return entry.second.size() < 2; });
    std::map<std::size_t, std::set<std::size_t>> slowEnds;
    std::size_t fastBetween = 0;
    Split split;
    for (const auto& [a, b, fast] : edges) {
        if (labels[a] != labels[b] && members.contains(labels[a]) && members.contains(labels[b])) {
            ++(fast ? fastBetween : split.slowPairs);
            if (!fast) {
                slowEnds[labels[a]].insert(a);
                slowEnds[labels[b]].insert(b);
            }
        }
    }
    for (const auto& [label, ends] : slowEnds) {
        if (ends.size() >= 2) {
            split.islands.push_back(members[label]);
        }
    }
    return split.islands.size() >= 2 && split.slowPairs >= leastSlowPairs &&
                   fastBetween * 9 <= split.slowPairs
               ? split
               : Split();
}

} // namespace

std::vector<std::vector<NodeId>> findIslands(const Judgement& judgement,
                                             std::span<const JudgedRun* const> runs) {
    std::map<std::pair<std::string_view, std::size_t>, std::vector<Edge>> families;
    for (const auto* run : runs) {
        if (const auto& runClass = judgement.classOf(*run);
            run->nodes.size() == 2 && run->status != Status::wrong) {
            families[{runClass.collective, runClass.gpusPerNode}].push_back(
                {indexOf(run->nodes[0]), indexOf(run->nodes[1]), run->passes()});
        }
    }
    Split best;
    for (const auto& [family, edges] : families) {
        if (std::cmp_greater_equal(std::ranges::count(edges, false, &Edge::fast), leastSlowPairs)) {
            if (auto split = splitOf(edges, judgement.snapshot->nodeCount());
                split.slowPairs > best.slowPairs) {
                best = std::move(split);
            }
        }
    }
    std::ranges::sort(best.islands, [](const auto& a, const auto& b) {
        return a.size() != b.size() ? a.size() > b.size() : a < b;
    });
    return best.islands;
}

} // namespace faultline::nccl
