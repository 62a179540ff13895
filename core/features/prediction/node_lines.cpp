#include "core/features/prediction/node_lines.h"

#include <algorithm>

namespace faultline::prediction {

NodeLines::NodeLines(const Log& log) : lines_(log.snapshot->nodeCount()) {
    constexpr std::uint32_t leftOut = UINT32_MAX;
    const auto shapes =
        log.perKind([&](const LineKind& kind) { return kind.isMessageOfSystem() ? kind.shape : leftOut; });
    const auto counts = log.linesPerNode();
    for (std::size_t node = 0; node < lines_.size(); ++node) {
        lines_[node].reserve(counts[node]);
    }
    for (const auto& block : log.blocks(log.rowsOnClock())) {
        for (const auto row : block.rows()) {
            const auto node = block.node(row);
            if (const auto shape = shapes[block.kindIndex(row)]; shape != leftOut && node != noNode) {
                lines_[indexOf(node)].push_back({block.clockTime(row), shape, row});
            }
        }
    }
    nodes_ = indexesWhere<NodeId>(lines_.size(), [&](NodeId node) { return !of(node).empty(); });
}

std::span<const NodeLines::Line> NodeLines::within(NodeId node, const Period& period) const {
    const auto own = of(node);
    const auto first = std::ranges::lower_bound(own, period.start, {}, &Line::time);
    return {first, std::ranges::upper_bound(first, own.end(), period.end, {}, &Line::time)};
}

std::vector<std::span<const NodeId>> NodeLines::cutIntoRuns(std::span<const NodeId> nodes) const {
    // Each run has tables of its own to set up and to merge, so runs are long and few.
    constexpr std::size_t leastLines = 250'000;
    constexpr std::size_t mostRuns = 32;
    const auto wanted =
        std::max(leastLines, sumOf(nodes, [&](NodeId node) { return of(node).size(); }) / mostRuns);
    std::vector<std::span<const NodeId>> runs;
    while (!nodes.empty()) {
        std::size_t taken = 0;
        for (std::size_t lines = 0; taken < nodes.size() && lines < wanted; ++taken) {
            lines += of(nodes[taken]).size();
        }
        runs.push_back(nodes.first(taken));
        nodes = nodes.subspan(taken);
    }
    return runs;
}

} // namespace faultline::prediction
