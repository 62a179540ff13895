#pragma once

#include "core/features/nccl/judge.h"

namespace faultline::nccl {

/// Groups of nodes that are fast inside and slow between, the largest first; none if the pair runs show
/// no such split. It needs no topology.
std::vector<std::vector<NodeId>> findIslands(const Judgement& judgement,
                                             std::span<const JudgedRun* const> runs);

} // namespace faultline::nccl
