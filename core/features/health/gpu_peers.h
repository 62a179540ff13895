#pragma once

#include "core/cluster/node_kinds.h"

namespace faultline::health {

/// Settles what a listing of GPUs cannot tell alone: whether a narrow PCIe link, an inactive NVLink or an
/// absent fabric is how the node was built, and whether a vendor's tool had any GPU to find.
void judgeGpusByPeers(std::vector<CheckResult>& checks, const NodeKinds& kinds);

} // namespace faultline::health
