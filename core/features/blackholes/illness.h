#pragma once

#include "core/base/period.h"
#include "core/features/health/signs.h"

namespace faultline::blackholes {

struct Diagnosis {
    /// Null when nothing shows.
    const catalog::Illness* illness = nullptr;
    /// What shows it or, with no illness, a message that came with the deaths and that no signature knows.
    std::vector<Evidence> evidence;
};

/// Names what ailed a node while it killed jobs. A message counts only if the node logged it then far more
/// than nodes usually do, since in a day and a half any node logs some fault.
Diagnosis diagnose(const health::Signs& signs, NodeId node, const Period& period);

} // namespace faultline::blackholes
