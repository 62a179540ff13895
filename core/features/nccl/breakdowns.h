#pragma once

#include "core/cluster/cuda_errors.h"
#include "core/cluster/snapshot.h"

namespace faultline::nccl {

/// A run died of an error that shows a fault of this node.
struct Breakdown {
    NodeId node{};
    const CudaError* error = nullptr;
    Evidence evidence;
};

/// An error that reaches other nodes too names none, unless just one reported it.
std::vector<Breakdown> breakdownsIn(const Snapshot& snapshot, RunId id);

} // namespace faultline::nccl
