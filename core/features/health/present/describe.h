#pragma once

#include "core/features/health/findings.h"
#include "core/present/section.h"

namespace faultline::health {

Table findingTable(const FindingsPtr& findings);
/// A row for each node, and a column for each illness that was found or tested for.
Table matrix(const FindingsPtr& findings);
/// Every result of every check, the passes too.
Table checkTable(const FindingsPtr& findings);
/// Rows of checkTable(), the worst first.
std::vector<std::size_t> checksWorstFirst(const Findings& findings);

/// Something that the health script or the scheduler did to a node, such as a drain, and why.
struct Action {
    NodeId node{};
    Time time;
    std::string action;
    std::string check;
    std::string reason;
    std::string job;
    Evidence evidence;
};
std::vector<Action> actionsIn(const Snapshot& snapshot, const Scope& scope);
Table actionTable(const std::shared_ptr<const Snapshot>& snapshot, std::vector<Action> actions);

/// A sentence for each illness whose checks still fail. Log lines are left to the logs' headlines.
std::vector<Remark> headlines(const Signs& signs, const Scope& scope);
/// The counts, and the headlines.
Section inBrief(const Findings& findings, const Scope& scope);
/// For the inspector: what checks and drains say of the node.
std::vector<Section> inspect(const Signs& signs, NodeId node);

/// Empty if the case has neither logs nor checks nor drains.
std::vector<Section> describe(const FindingsPtr& findings, const Scope& scope, std::size_t mostRows);
Value::Record toValue(const FindingsPtr& findings, const Scope& scope);

} // namespace faultline::health
