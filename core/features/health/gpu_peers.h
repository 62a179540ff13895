#pragma once

#include "core/cluster/node_kinds.h"

namespace faultline::health {

/// Compares GPU listings with those of like nodes. That decides whether a narrow PCIe link, an inactive
/// NVLink or an absent fabric is by design, and whether a vendor's tool should have found any GPU.
void judgeGpusByPeers(std::vector<CheckResult>& checks, const NodeKinds& kinds);

} // namespace faultline::health
