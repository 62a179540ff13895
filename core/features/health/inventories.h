#pragma once

#include "core/cluster/node_kinds.h"

namespace faultline::health {

/// Fails each count of GPUs or ports that is short of the baseline's or of like nodes'. So it does with the
/// rate of the ports. A spare port, or a driver that no like node has, is only noted.
void judgeInventories(std::vector<CheckResult>& checks, const NodeKinds& kinds, const Settings& settings);

} // namespace faultline::health
