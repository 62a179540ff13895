// Slurm's topology.yaml, of 25.05 and later: a list of topologies, each of one kind.
// `scontrol show topoconf` prints the same.
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/switch_tree.h"
#include "core/ingest/yaml_document.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace slurm_topology_yaml {
namespace {

bool detect(const Sample& sample) {
    // Slurm's own output may put a tag such as !!str before each word.
    static const RE2 name(
        R"((?m)^[ \t]*(?:-[ \t]+(?:!\S+[ \t]+)*\{?[ \t]*)?(?:!\S+[ \t]+)?"?topology"?:[ \t]+[^\s{\[])");
    static const RE2 kind(R"re((?:^|[\s{,])"?(?:blocks|switches|rings|toruses|flat)"?:)re");
    static const RE2 list(R"(^(?:\s*(?:#|%|---)[^\n]*\n)*\s*-\s)");
    return contains(sample.text(), "topology") && RE2::PartialMatch(sample.text(), list) &&
           RE2::PartialMatch(sample.text(), name) && RE2::PartialMatch(sample.text(), kind);
}

/// A kind of topology that puts each node in one group.
struct Grouping {
    std::string_view kind;
    std::string_view list;
    std::string_view nameKey;
    std::string_view level;
};
constexpr std::array<Grouping, 3> groupings = {{{"block", "blocks", "block", "block"},
                                                {"ring", "rings", "ring", "ring"},
                                                {"torus3d", "toruses", "name", "torus"}}};

std::vector<std::string> namesIn(const YamlNode& hostlists) {
    auto joined = hostlists.text == "null" || hostlists.text == "~" ? "" : hostlists.text;
    for (const auto& item : hostlists.children) {
        joined.append(",").append(item.text);
    }
    return expandHostlist(joined);
}

/// Partitions may each have a topology of their own. On each level, a node keeps the first place it is given.
class Topologies {
public:
    explicit Topologies(Parse& file) : file_(&file) {}

    void read(const YamlNode& topology) {
        bool known = topology["flat"].line > 0;
        if (const auto& switches = topology["tree"]["switches"]; switches.line > 0) {
            readTree(switches, prefixOf(topology, "switch"));
            known = true;
        }
        for (const auto& grouping : groupings) {
            if (const auto& groups = topology[grouping.kind][grouping.list]; groups.line > 0) {
                readGroups(groups, grouping, prefixOf(topology, grouping.level));
                known = true;
            }
        }
        if (!known) {
            file_->skip(topology.line, "the topology is cut short, or is no tree, block, ring or torus");
        }
    }

private:
    /// A prefix for group names, since a second topology may reuse the first one's names for other groups.
    std::string prefixOf(const YamlNode& topology, std::string_view level) {
        return placed_.try_emplace(level).second ? "" : topology["topology"].text + "-";
    }

    void forEachNamed(const YamlNode& list, std::string_view nameKey,
                      const std::function<void(const YamlNode&, const std::string&)>& visit) {
        for (const auto& entry : list.children) {
            file_->skipOnError(entry.line, [&] {
                if (entry[nameKey].text.empty()) {
                    fail("the entry has no '{}'", nameKey);
                }
                visit(entry, entry[nameKey].text);
            });
        }
    }

    void readTree(const YamlNode& list, const std::string& prefix) {
        auto& placed = placed_["switch"];
        Switches switches;
        forEachNamed(list, "switch", [&](const YamlNode& entry, const std::string& name) {
            Switch read{namesIn(entry["nodes"]), namesIn(entry["children"]), entry.line};
            std::erase_if(read.nodes, [&](const auto& host) { return placed.contains(host); });
            std::ranges::for_each(read.children, [&](auto& child) { child.insert(0, prefix); });
            switches[prefix + name] = std::move(read);
        });
        for (const auto& [name, entry] : switches) {
            placed.insert(entry.nodes.begin(), entry.nodes.end());
        }
        placeUnderSwitches(*file_, switches);
    }

    void readGroups(const YamlNode& list, const Grouping& grouping, const std::string& prefix) {
        auto& placed = placed_[grouping.level];
        forEachNamed(list, grouping.nameKey, [&](const YamlNode& entry, const std::string& name) {
            auto hosts = namesIn(entry["nodes"]);
            for (const auto& region : entry["regions"].children) {
                std::ranges::move(namesIn(region["nodes"]), std::back_inserter(hosts));
            }
            for (const auto& host : hosts) {
                if (placed.insert(host).second) {
                    file_->records.placements.push_back({file_->node(host), std::string(grouping.level),
                                                         prefix + name, file_->at(entry.line)});
                }
            }
        });
    }

    Parse* file_;
    std::map<std::string_view, std::set<std::string>> placed_;
};

void parse(Parse& file) {
    std::vector<YamlNode> all;
    try {
        for (auto& document : parseYaml(file.lines().rest())) {
            std::ranges::move(document.children, std::back_inserter(all));
        }
    } catch (const Error& error) {
        file.refuse(0, "{}. `scontrol show topology` prints what Slurm has read", error.what());
    }
    std::ranges::stable_partition(all, [](const YamlNode& topology) {
        const auto flag = lower(topology["cluster_default"].text);
        return flag == "true" || flag == "yes";
    });
    Topologies topologies(file);
    for (const auto& topology : all) {
        topologies.read(topology);
    }
}

} // namespace
} // namespace slurm_topology_yaml

const Format slurmTopologyYamlFormat{"slurm-topology-yaml", "Slurm's topology.yaml",
                                     slurm_topology_yaml::detect, slurm_topology_yaml::parse};

} // namespace faultline::ingest
