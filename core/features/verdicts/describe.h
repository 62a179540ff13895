#pragma once

#include "core/features/verdicts/reasons.h"
#include "core/present/section.h"

namespace faultline::verdicts {

/// "as of 2026-03-09 00:00:00 UTC"; empty where all the evidence counts.
std::string periodJudged(const Verdicts& verdicts);
/// "Of 216 nodes, 5 must be drained and 3 retested."
Remark conclusionOf(const Verdicts& verdicts);
Tally tallyOf(const Verdicts& verdicts);
/// The most important first.
std::vector<Finding> findingsOf(const Verdicts& verdicts);
/// For nodes with one verdict. Those with the same faults share a sentence, unless there are at most
/// `mostApart`.
std::vector<Finding> findingsOnNodes(const Verdicts& verdicts, std::span<const Verdict* const> nodes,
                                     std::size_t mostApart);
/// 0 for the most urgent.
int urgencyOf(const Finding& finding);
/// Gives a finding the nodes of its focus or its scope. One that names a single node is focused on it.
void fillInNodes(const Snapshot& snapshot, Finding& finding);
/// The names of the listed nodes that have this verdict.
std::vector<std::string> namesWith(const Verdicts& verdicts, NodeAction action);
/// `conclusion`, `as_of`, `judged_since` and `findings`.
Value::Record findingsToValue(const Verdicts& verdicts);
/// The nodes of each action.
Facts hostlistsOf(const Verdicts& verdicts);
/// Row n is `all[shown[n]]`.
Table verdictTable(const VerdictsPtr& verdicts);
/// Racks by nodes.
Figure verdictMap(const VerdictsPtr& verdicts);
/// Every reason with its lines, and the engineer's notes on the node.
Section inspect(const Verdicts& verdicts, const Verdict& verdict);

} // namespace faultline::verdicts
