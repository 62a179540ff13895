#pragma once

#include "core/features/fabric/fabric.h"
#include "core/findings/observed.h"

namespace faultline::parts {

/// Every GPU and adapter that the case can tell from the others.
struct Inventory {
    findings::ContextPtr context;
    fabric::FabricPtr fabric;
    findings::Cards adapters;
    /// The nodes with a GPU that is listed with neither a serial nor a UUID, and how many such GPUs there
    /// are.
    std::vector<NodeId> nodesWithUnknownGpus;
    std::size_t unknownGpus = 0;

    const findings::Cards& cardsOf(Subject::Kind kind) const {
        return kind == Subject::Kind::gpu ? context->gpuCards : adapters;
    }
};
using InventoryPtr = std::shared_ptr<const Inventory>;

Inventory takeInventory(const findings::ContextPtr& context, const fabric::FabricPtr& fabric);

} // namespace faultline::parts
