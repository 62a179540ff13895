#include "core/cluster/scope.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/cluster/snapshot.h"

#include <fmt/format.h>

namespace faultline {

void LineFilter::hide(const std::string& text) {
    std::erase(templates, text);
    std::erase(hidden, text);
    hidden.push_back(text);
}

bool LineFilter::passesFile(std::string_view path) const {
    return file.empty() || path == file || path.ends_with("/" + file);
}

std::string LineFilter::describe() const {
    constexpr std::size_t longest = 60;
    std::vector<std::string> parts;
    if (!query.text.empty()) {
        parts.push_back(fmt::format("lines {} “{}”",
                                    query.syntax == TextQuery::Syntax::regex ? "matching" : "with",
                                    shortened(query.text, longest)));
    }
    if (leastSeverity != Severity::debug) {
        parts.push_back(fmt::format("{} or worse", termOf(leastSeverity).label));
    }
    if (!signature.empty()) {
        parts.push_back("lines known as " + signature);
    }
    if (!file.empty()) {
        parts.push_back("lines of " + file);
    }
    if (!templates.empty()) {
        parts.push_back(templates.size() == 1 ? shortened(templates[0], longest)
                                              : counted(templates.size(), "template"));
    }
    if (!hidden.empty()) {
        parts.push_back(counted(hidden.size(), "template") + " hidden");
    }
    return join(parts, ", ");
}

std::string Scope::describe() const {
    auto parts =
        mapped<std::string>(groups, [&](const auto& group) { return group.level + " " + group.name; });
    if (!nodes.empty()) {
        parts.push_back(compressHostlist(nodes));
    }
    if (since) {
        parts.push_back("since " + displayTime(*since));
    }
    if (until) {
        parts.push_back("until " + displayTime(*until));
    }
    return join(parts, ", ");
}

ScopeFilter::ScopeFilter(const Scope& scope, const Snapshot& snapshot)
    : since_(scope.since), until_(scope.until), everyNode_(scope.nodes.empty() && scope.groups.empty()),
      nodes_(snapshot.nodeCount(), everyNode_) {
    for (const auto& name : scope.nodes) {
        if (const auto node = snapshot.findNode(name)) {
            nodes_[indexOf(*node)] = true;
        }
    }
    for (const auto& [level, name] : scope.groups) {
        if (const auto group = snapshot.topology().find(level, name)) {
            for (const auto node : snapshot.topology().group(*group).nodes) {
                nodes_[indexOf(node)] = true;
            }
        }
    }
}

} // namespace faultline
