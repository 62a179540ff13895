#pragma once

#include "core/features/nccl/judge.h"

namespace faultline::nccl {

/// A node that the runs show to be bad, or leave unresolved.
struct BlamedNode {
    NodeId node{};
    Phrase reason;
    std::vector<RunId> failures;
    /// For an unresolved node, the nodes of the test that would decide.
    std::vector<NodeId> test;
};

struct Link {
    NodeId a{};
    NodeId b{};
    std::vector<RunId> failures;
    /// The same two nodes passed this collective on other GPUs.
    bool passesWithOtherGpus = false;
};

struct Blame {
    std::vector<BlamedNode> bad;
    std::vector<BlamedNode> unresolved;
    std::vector<Link> links;
    /// Groups that are fast inside and slow between. The bad links between them are not listed.
    std::vector<std::vector<NodeId>> islands;
    /// Failing runs whose nodes have all passed other runs, and have no known bad link among them.
    std::vector<RunId> unexplained;
    /// For each set of nodes that both passed and was slow, one of its slow runs.
    std::vector<RunId> contradicted;

    std::optional<std::size_t> islandOf(NodeId node) const;
};

/// The fewest faults that explain the failing runs. docs/nccl.md gives the rules.
Blame assignBlame(const Judgement& judgement);

} // namespace faultline::nccl
