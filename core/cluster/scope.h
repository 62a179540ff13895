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

/// Text to search for in log lines.
struct TextQuery {
    enum class Syntax : std::uint8_t {
        /// Literal text, in any letter case. "Xid 79" also finds the line that the driver writes for it.
        plain,
        regex
    };
    std::string text;
    Syntax syntax = Syntax::plain;

    bool operator==(const TextQuery&) const = default;
};

/// The filters that apply only to log lines. Templates are identified by their text.
struct LineFilter {
    TextQuery query;
    Severity leastSeverity = Severity::debug;
    /// The templates to show. If empty, all that are not hidden.
    std::vector<std::string> templates;
    std::vector<std::string> hidden;
    /// A signature's id or component.
    std::string signature;
    /// A log's path or, if none has that path, the end of one from any folder on. If empty, all logs.
    std::string file = {};

    bool operator==(const LineFilter&) const = default;
    void hide(const std::string& text);
    bool passesFile(std::string_view path) const;
    /// "lines with “Xid”, error or worse"; empty if nothing is filtered.
    std::string describe() const;
};

/// The part of the selection that filters. It holds names and not ids, so it stays valid across snapshots.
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

/// A scope resolved against one snapshot, for fast tests of nodes and times.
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
