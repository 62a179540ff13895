#pragma once

#include "core/base/value.h"
#include "core/cluster/scope.h"

#include <memory>

namespace faultline {

/// What to do with a node, the strongest first.
enum class NodeAction : std::uint8_t { drain, retest, monitor, healthy, notTested };
inline constexpr std::size_t nodeActionCount = 5;
Term termOf(NodeAction action);
std::optional<NodeAction> nodeActionNamed(std::string_view key);

/// The engineer's words on some nodes, a time, or both, as for an incident. It goes by names and times, so it
/// outlives any import.
struct Note {
    /// It also tells notes apart.
    Time made;
    Scope about;
    std::string text;
    /// Overrules the verdicts of the nodes that it names.
    std::optional<NodeAction> verdict;
    /// For a view that is pinned for the report: its page's id, its outlier test and its filter of lines.
    std::string page;
    std::string test;
    LineFilter lines;
};
using NotesPtr = std::shared_ptr<const std::vector<Note>>;

Value toValue(const Note& note);
Note noteFrom(const Value& value);

} // namespace faultline
