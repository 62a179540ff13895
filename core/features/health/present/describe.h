#pragma once

#include "core/features/health/findings.h"

namespace faultline::health {

Table findingTable(const FindingsPtr& findings);
/// A row for each node and a column for each illness that anything in the case speaks of.
Table matrix(const FindingsPtr& findings);
/// Every result of every check, the passes too.
Table checkTable(const FindingsPtr& findings);

/// What was done to nodes and why: the health script's log, and the scheduler's drains.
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

/// The checks that still fail, an illness to a sentence. What logs show has headlines of its own.
std::vector<Remark> headlines(const Signs& signs, const Scope& scope);
/// For the inspector: what checks and drains say of the node.
std::vector<Section> inspect(const Signs& signs, NodeId node);

/// Empty if the case has neither logs nor checks nor drains.
std::vector<Section> describe(const FindingsPtr& findings, const Scope& scope, std::size_t mostRows);
Value::Record toValue(const FindingsPtr& findings, const Scope& scope);

} // namespace faultline::health
