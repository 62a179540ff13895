#pragma once

#include "core/cluster/cuda_errors.h"
#include "core/cluster/snapshot.h"

namespace faultline::nccl {

/// A CUDA error that ended a run and shows a fault of the node that reported it.
struct Breakdown {
    NodeId node{};
    const CudaError* error = nullptr;
    Evidence evidence;
};

/// The breakdowns of a run. An error that can spread to peers counts only if one node alone has an error.
std::vector<Breakdown> breakdownsIn(const Snapshot& snapshot, RunId id);

} // namespace faultline::nccl
