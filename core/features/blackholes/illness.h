#pragma once

#include "core/base/period.h"
#include "core/features/health/signs.h"

namespace faultline::blackholes {

struct Diagnosis {
    /// Null if no evidence points to an illness.
    const catalog::Illness* illness = nullptr;
    /// The evidence of the illness. With no illness, an unknown error message from the time of the failures.
    std::vector<Evidence> evidence;
};

/// Finds the illness that a node had while it killed jobs. A message counts only if the node logged it far
/// more often than usual in `period`, since any node logs some fault in a day or two.
Diagnosis diagnose(const health::Signs& signs, NodeId node, const Period& period);

} // namespace faultline::blackholes
