#pragma once

#include "core/features/nccl/judge.h"

#include <map>
#include <set>

namespace faultline::nccl {

/// What the passing runs prove about each node.
class Passes {
public:
    Passes(const Judgement& judgement, std::span<const JudgedRun* const> runs);

    /// Whether the node has a pass that covers `failure`: of the same collective, with at least as many GPUs
    /// a node and a 16th of the message size, and no more than a day earlier.
    bool clears(NodeId node, const JudgedRun& failure) const;
    /// Whether the node passed the failure's collective at all, with any GPUs.
    bool passedLike(NodeId node, const JudgedRun& failure) const;
    /// The node's GPUs in this run that were in no pass of its collective; with `sameWidth`, in no
    /// pass with as many GPUs a node.
    std::set<std::string> unprovenGpus(NodeId node, const JudgedRun& failure, bool sameWidth) const;
    /// A node that is cleared for the failure, to test `suspect` with. One from the same rack is preferred.
    std::optional<NodeId> partnerFor(NodeId suspect, const JudgedRun& failure,
                                     const std::set<NodeId>& avoided) const;

private:
    struct Proof {
        /// The time of the newest pass. Time::max() if one has no date.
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

/// Identifies a GPU by its bus address, since its index depends on which GPUs a job was given.
std::string addressOf(const Gpu& gpu);

} // namespace faultline::nccl
