#include "core/ingest/switch_tree.h"

#include "core/cluster/hostlist.h"

#include <algorithm>
#include <set>

namespace faultline::ingest {

void placeUnderSwitches(Parse& file, const Switches& switches) {
    std::map<std::string, std::set<std::string>> parents;
    std::map<std::set<std::string>, std::vector<std::string>> nodesByLeaves;
    std::map<std::string, std::set<std::string>> leavesOfNode;
    for (const auto& [name, entry] : switches) {
        for (const auto& child : entry.children) {
            parents[child].insert(name);
            if (!switches.contains(child)) {
                file.warn(entry.line, "the switch {} is not defined", child);
            }
        }
        for (const auto& host : entry.children.empty() ? entry.nodes : std::vector<std::string>()) {
            leavesOfNode[host].insert(name);
        }
    }
    for (const auto& [name, entry] : switches) {
        for (const auto& host : entry.nodes) {
            leavesOfNode.try_emplace(host, std::set{name});
        }
    }
    for (const auto& [host, leaves] : leavesOfNode) {
        nodesByLeaves[leaves].push_back(host);
    }

    for (const auto& [leaves, hosts] : nodesByLeaves) {
        std::set<std::string> visited = leaves;
        auto current = leaves;
        for (int height = 1; !current.empty(); ++height) {
            const auto level = height == 1 ? "switch" : fmt::format("switch{}", height);
            const auto group = compressHostlist({current.begin(), current.end()});
            for (const auto& host : hosts) {
                file.records.placements.push_back(
                    {file.node(host), level, group, file.at(switches.at(*current.begin()).line)});
            }
            std::set<std::string> above;
            for (const auto& name : current) {
                std::ranges::copy_if(parents[name], std::inserter(above, above.end()),
                                     [&](const auto& parent) { return visited.insert(parent).second; });
            }
            current = std::move(above);
        }
    }
}

} // namespace faultline::ingest
