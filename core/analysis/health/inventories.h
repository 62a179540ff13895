#pragma once

#include "core/model/node_kinds.h"

namespace faultline::health {

/// Fails each count of GPUs or ports that is short of the baseline's or of like nodes'. A port that is down
/// or slow on all like nodes, or a driver that none of them has, is how they are built, and is only noted.
void judgeInventories(std::vector<CheckResult>& checks, const NodeKinds& kinds, const Settings& settings);

} // namespace faultline::health
