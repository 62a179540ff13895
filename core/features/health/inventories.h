#pragma once

#include "core/cluster/node_kinds.h"

namespace faultline::health {

/// Fails each count of GPUs or ports, and each port rate, that is below the baseline's or that of like nodes.
/// A spare port that is down, or a missing driver that no like node has, is only noted.
void judgeInventories(std::vector<CheckResult>& checks, const NodeKinds& kinds, const Settings& settings);

} // namespace faultline::health
