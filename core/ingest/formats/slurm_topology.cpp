// Slurm's topology.conf, for the tree plugin (SwitchName=) and the block plugin (BlockName=).
// `scontrol show topology` prints the same keys.
#include "core/ingest/formats/registry.h"
#include "core/model/hostlist.h"
#include "core/model/text.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace slurm_topology {
namespace {

struct Switch {
    std::vector<std::string> nodes;
    std::vector<std::string> children;
    LineNumber line = 0;
};
using Switches = std::map<std::string, Switch>;

bool detect(const Sample& sample) {
    static const RE2 entry(R"((?im)^[ \t]*(?:Switch|Block)Name[ \t]*=)");
    return RE2::PartialMatch(sample.text(), entry);
}

std::map<std::string, std::string> fieldsOf(std::string_view entry) {
    static const RE2 field(R"re((\w+)\s*=\s*"?([^\s"]*))re");
    std::map<std::string, std::string> fields;
    std::string key;
    std::string value;
    for (re2::StringPiece rest(entry); RE2::FindAndConsume(&rest, field, &key, &value);) {
        fields[lower(key)] = value;
    }
    return fields;
}

void readEntry(Parse& file, std::string_view entry, LineNumber line, Switches& switches) {
    auto fields = fieldsOf(entry);
    try {
        if (fields.contains("switchname")) {
            switches[fields["switchname"]] = {expandHostlist(fields["nodes"]),
                                              expandHostlist(fields["switches"]), line};
        } else if (fields.contains("blockname")) {
            for (const auto& host : expandHostlist(fields["nodes"])) {
                file.records.placements.push_back(
                    {file.node(host), "block", fields["blockname"], file.at(line)});
            }
        } else if (!trim(entry).empty() && !fields.contains("blocksizes")) {
            file.skip(line, "neither a switch nor a block");
        }
    } catch (const Error& error) {
        file.skip(line, error.what());
    }
}

/// Leaf switches make the level "switch", their parents "switch2", and so on up. Where a node hangs
/// under several switches of one level, as in a fat tree, they count together as one group.
void placeUnderSwitches(Parse& file, const Switches& switches) {
    std::map<std::string, std::set<std::string>> parents;
    std::map<std::set<std::string>, std::vector<std::string>> nodesByLeaves;
    std::map<std::string, std::set<std::string>> leavesOfNode;
    for (const auto& [name, entry] : switches) {
        for (const auto& child : entry.children) {
            parents[child].insert(name);
            if (!switches.contains(child)) {
                file.warn(entry.line, fmt::format("the switch {} is not defined", child));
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

void parse(Parse& file) {
    Switches switches;
    std::string entry;
    LineNumber start = 0;
    while (const auto line = file.lines().next()) {
        start = entry.empty() ? line->number : start;
        entry += trim(line->text.substr(0, line->text.find('#'))).empty()
                     ? ""
                     : line->text.substr(0, line->text.find('#'));
        if (trim(entry).ends_with('\\')) {
            entry.resize(entry.rfind('\\'));
        } else {
            readEntry(file, std::exchange(entry, {}), start, switches);
        }
    }
    readEntry(file, entry, start, switches);
    placeUnderSwitches(file, switches);
}

} // namespace
} // namespace slurm_topology

const Format slurmTopologyFormat{"slurm-topology", "Slurm's topology.conf", slurm_topology::detect,
                                 slurm_topology::parse};

} // namespace faultline::ingest
