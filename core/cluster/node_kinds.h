#pragma once

#include "core/cluster/snapshot.h"

namespace faultline {

/// Groups like nodes, so that verdicts compare a node only with its own kind. Nodes of one kind have the same
/// name apart from its numbers ("gpu07", "gpu12"; not "login1"), the same GPU model and the same adapter
/// models. A node of unknown hardware joins the commonest kind with such a name.
struct NodeKinds {
    struct Kind {
        std::vector<NodeId> nodes;
        /// Empty where no file names it.
        std::string gpuModel;
        /// Some file shows a GPU in one of its nodes.
        bool hasGpus = false;
    };

    std::vector<Kind> all;
    /// By NodeId, an index into `all`.
    std::vector<std::uint32_t> ofNode;

    const Kind& of(NodeId node) const { return all[ofNode[indexOf(node)]]; }
};

NodeKinds nodeKindsOf(const Snapshot& snapshot);

/// By NodeId, the model in its newest listing of GPUs; empty for a node without one.
std::vector<std::string_view> listedGpuModels(const Snapshot& snapshot);

} // namespace faultline
