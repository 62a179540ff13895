#pragma once

#include "core/features/verdicts/verdicts.h"

// The verdicts as decisions. Nodes with the same action, fault and remedy are one decision.
namespace faultline::summary {

/// The strongest action first, then the gravest fault, then the most nodes. The nodes whose faults are slight
/// or over are one row, and so are those that were not tested.
Table decisionTable(const verdicts::VerdictsPtr& verdicts);
/// A hostlist for each decision whose row has no room to name all its nodes.
Facts nodesOfDecisions(const verdicts::Verdicts& verdicts);

} // namespace faultline::summary
