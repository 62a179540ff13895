#pragma once

#include "core/base/period.h"
#include "core/cluster/snapshot.h"

#include <algorithm>

namespace faultline::failures {

/// An index into Records::jobs.
using JobAt = std::uint32_t;

/// Which jobs ran on each node, and when.
class JobIndex {
public:
    struct Allocation {
        /// A job that was still running ends with the records.
        Period period;
        /// The latest end of this allocation and all earlier ones, where a backward search can stop.
        Time reach;
        JobAt job = 0;
    };

    JobIndex() = default;
    /// Indexes the jobs that started on at least `leastNodes` nodes.
    JobIndex(const Snapshot& snapshot, std::size_t leastNodes);

    bool empty() const { return allocations_.empty(); }
    /// The number of allocations: a job counts once for each of its nodes.
    std::size_t size() const { return allocations_.size(); }
    /// The allocations of a node, by start.
    std::span<const Allocation> of(NodeId node) const {
        return std::span(allocations_)
            .subspan(firsts_[indexOf(node)], firsts_[indexOf(node) + 1] - firsts_[indexOf(node)]);
    }

    /// Visits the node's allocations that overlap `period`, the latest first.
    template <typename Visitor>
    void during(NodeId node, const Period& period, Visitor visit) const {
        const auto allocations = of(node);
        auto at =
            std::partition_point(allocations.begin(), allocations.end(), [&](const Allocation& allocation) {
                return allocation.period.start <= period.end;
            });
        for (; at != allocations.begin() && at[-1].reach >= period.start; --at) {
            if (at[-1].period.end >= period.start) {
                visit(at[-1]);
            }
        }
    }

private:
    std::vector<std::size_t> firsts_;
    std::vector<Allocation> allocations_;
};

} // namespace faultline::failures
