#pragma once

#include "core/base/time.h"
#include "core/cluster/ids.h"
#include "core/cluster/signature.h"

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

/// Text to look for in the lines of logs.
struct TextQuery {
    enum class Syntax : std::uint8_t {
        /// As it stands, in any letter case.
        plain,
        regex
    };
    std::string text;
    Syntax syntax = Syntax::plain;

    bool operator==(const TextQuery&) const = default;
};

/// What narrows the lines of logs, and nothing else. Templates go by their text.
struct LineFilter {
    TextQuery query;
    Severity leastSeverity = Severity::debug;
    /// With none, every template that is not hidden.
    std::vector<std::string> templates;
    std::vector<std::string> hidden;
    /// A signature's id or component.
    std::string signature;

    bool operator==(const LineFilter&) const = default;
    void hide(const std::string& text);
    /// "lines with “Xid”, error or worse"; empty if nothing is filtered.
    std::string describe() const;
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
