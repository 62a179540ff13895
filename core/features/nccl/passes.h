#pragma once

#include "core/features/nccl/judge.h"

#include <map>
#include <set>

namespace faultline::nccl {

/// What the passing runs prove about each node.
class Passes {
public:
    Passes(const Judgement& judgement, std::span<const JudgedRun* const> runs);

    /// A pass clears its nodes for its collective, up to as many GPUs a node as it used and 16 times its
    /// size, and for a day after.
    bool clears(NodeId node, const JudgedRun& failure) const;
    /// Whether the node passed this collective at all, with any GPUs.
    bool passedLike(NodeId node, const JudgedRun& failure) const;
    /// The node's GPUs in this run that were in no pass of its collective; with `sameWidth`, in no
    /// pass with as many GPUs a node.
    std::set<std::string> unprovenGpus(NodeId node, const JudgedRun& failure, bool sameWidth) const;
    /// A node outside the failure that is cleared for it, from the same rack as `suspect` if there is one.
    std::optional<NodeId> partnerFor(NodeId suspect, const JudgedRun& failure,
                                     const std::set<NodeId>& avoided) const;

private:
    struct Proof {
        /// The newest pass; the end of time for an undated one.
        Time latest = Time::min();
        std::uint64_t largestBytes = 0;
        std::set<GpuId> gpus;
    };
    /// By collective, then GPUs a node.
    using Proofs = std::map<std::pair<std::string_view, std::size_t>, Proof>;

    const Judgement* judgement_;
    std::vector<Proofs> byNode_;
    std::vector<NodeId> provenNodes_;
};

/// A GPU by its bus address, since its index changes with what a job was given.
std::string addressOf(const Gpu& gpu);

} // namespace faultline::nccl
