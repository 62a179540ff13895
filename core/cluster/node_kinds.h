#pragma once

#include "core/cluster/snapshot.h"

namespace faultline {

/// Sorts nodes into kinds, so that like is compared with like. Nodes of one kind have names of one family
/// ("gpu07", "gpu12"; not "login1"), the same GPU model and the same models of adapter. A node of unknown
/// hardware joins the commonest kind of its family.
struct NodeKinds {
    struct Kind {
        std::vector<NodeId> nodes;
        /// Empty where no file names it.
        std::string gpuModel;
        /// Some file shows a GPU in one of its nodes.
        bool hasGpus = false;
    };

    std::vector<Kind> all;
    /// By NodeId, a place in `all`.
    std::vector<std::uint32_t> ofNode;

    const Kind& of(NodeId node) const { return all[ofNode[indexOf(node)]]; }
};

NodeKinds nodeKindsOf(const Snapshot& snapshot);

/// By NodeId, the model in its newest listing of GPUs; empty for a node without one.
std::vector<std::string_view> listedGpuModels(const Snapshot& snapshot);

} // namespace faultline
