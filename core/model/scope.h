#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <optional>
#include <string>
#include <vector>

namespace faultline {

class Snapshot;

struct GroupName {
    std::string level;
    std::string name;

    bool operator==(const GroupName&) const = default;
};

/// The part of the selection that filters. It holds names, so it outlives any snapshot.
struct Scope {
    std::optional<Time> since;
    std::optional<Time> until;
    /// With no nodes and no groups, every node is in scope; otherwise those in either list.
    std::vector<std::string> nodes;
    std::vector<GroupName> groups;

    bool operator==(const Scope&) const = default;
    /// "rack r2, since 2026-03-01 00:00:00 UTC"; empty if nothing is filtered.
    std::string describe() const;
};

/// A scope, made quick to ask of one snapshot.
class ScopeFilter {
public:
    ScopeFilter(const Scope& scope, const Snapshot& snapshot);

    bool has(NodeId node) const { return nodes_[indexOf(node)]; }
    /// A record with no time is within every time range.
    bool has(std::optional<Time> time) const {
        return !time || ((!since_ || *time >= *since_) && (!until_ || *time <= *until_));
    }
    const std::vector<bool>& nodes() const { return nodes_; }
    bool hasEveryNode() const { return everyNode_; }

private:
    std::optional<Time> since_;
    std::optional<Time> until_;
    bool everyNode_;
    std::vector<bool> nodes_;
};

} // namespace faultline
