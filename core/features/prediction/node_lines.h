#pragma once

#include "core/base/parallel.h"
#include "core/logstore/log.h"

namespace faultline::prediction {

/// The messages of the system in a log, sorted by node. Training goes through them one node at a time, which
/// keeps the state of that node in the processor's cache, and lets each core take nodes of its own.
class NodeLines {
public:
    struct Line {
        Time time;
        /// An index into Log::shapes.
        std::uint32_t shape = 0;
        LogRow row = 0;
    };

    NodeLines() = default;
    explicit NodeLines(const Log& log);

    /// By row.
    std::span<const Line> of(NodeId node) const { return lines_[indexOf(node)]; }
    std::span<const Line> within(NodeId node, const Period& period) const;

    /// Cuts `nodes` into runs, calls `work` with each on all cores, and returns its results in their order.
    /// The runs depend on the number of lines alone, and a small log has only one.
    template <typename Work>
    auto inParallel(std::span<const NodeId> nodes, Work work) const {
        const auto runs = cutIntoRuns(nodes);
        std::vector<decltype(work(nodes))> results(runs.size());
        parallelFor(runs.size(), [&](std::size_t at) { results[at] = work(runs[at]); });
        return results;
    }

    /// The nodes that have lines, by id.
    const std::vector<NodeId>& nodes() const { return nodes_; }

private:
    std::vector<std::span<const NodeId>> cutIntoRuns(std::span<const NodeId> nodes) const;

    /// Indexed by NodeId.
    std::vector<std::vector<Line>> lines_;
    std::vector<NodeId> nodes_;
};

} // namespace faultline::prediction
