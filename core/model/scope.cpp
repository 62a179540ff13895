#include "core/model/scope.h"

#include "core/model/hostlist.h"
#include "core/model/snapshot.h"
#include "core/model/text.h"

namespace faultline {

std::string Scope::describe() const {
    std::vector<std::string> parts;
    parts.reserve(groups.size() + 3);
    for (const auto& group : groups) {
        parts.push_back(group.level + " " + group.name);
    }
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
