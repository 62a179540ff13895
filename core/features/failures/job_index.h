#pragma once

#include "core/base/index_set.h"
#include "core/base/period.h"
#include "core/cluster/snapshot.h"

#include <ranges>

namespace faultline::failures {

/// An index into Records::jobs.
using JobAt = std::uint32_t;

/// Which jobs ran on each node, and when.
class JobIndex {
public:
    struct Allocation {
        /// A job that was still running ends with the records.
        Period period;
        JobAt job = 0;
    };

    JobIndex() = default;
    /// Indexes the jobs that started on at least `leastNodes` nodes.
    JobIndex(const Snapshot& snapshot, std::size_t leastNodes);

    bool empty() const { return size_ == 0; }
    /// The number of allocations: a job counts once for each of its nodes.
    std::size_t size() const { return size_; }
    /// Where the records end: at the latest start or end of any job.
    Time lastKnown() const { return lastKnown_; }
    /// The jobs of a node, by start.
    const IndexSet& of(NodeId node) const { return nodes_[indexOf(node)].all; }
    /// Those of them that started after `time`.
    auto startedAfter(NodeId node, Time time) const {
        return std::ranges::subrange(
            of(node).partitionPoint([&](JobAt job) { return periods_[job].start <= time; }), of(node).end());
    }

    /// Visits the node's allocations that overlap `period`, the latest first.
    template <typename Visitor>
    void during(NodeId node, const Period& period, Visitor visit) const {
        const auto endedBefore = [&](JobAt job) { return periods_[job].end < period.start; };
        const auto& outlasting = nodes_[indexOf(node)].outlasting;
        const auto earliest = outlasting.partitionPoint(endedBefore);
        if (earliest == outlasting.end() || periods_[*earliest].start > period.end) {
            return;
        }
        auto job = startedAfter(node, period.end).begin();
        do {
            if (!endedBefore(*--job)) {
                visit(Allocation{periods_[*job], *job});
            }
        } while (*job != *earliest);
    }

private:
    struct NodeJobs {
        IndexSet all;
        /// Those that ended later than every job before them, so they are in order of their ends too.
        IndexSet outlasting;
    };

    /// Indexed by JobAt.
    std::vector<Period> periods_;
    /// Indexed by NodeId.
    std::vector<NodeJobs> nodes_;
    std::size_t size_ = 0;
    Time lastKnown_ = Time::min();
};

} // namespace faultline::failures
