// Slurm's topology.conf, for the tree (SwitchName=), block (BlockName=) and ring (RingName=) plugins.
// `scontrol show topology` prints the same keys, and TorusName=.
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/switch_tree.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace slurm_topology {
namespace {

/// All that scontrol says on a cluster without a topology.
bool saysThereIsNone(std::string_view text) {
    return trim(text).ends_with("error: No topology information available") && !contains(trim(text), "\n");
}

bool detect(const Sample& sample) {
    static const RE2 entry(R"((?im)^[ \t]*(?:Switch|Block|Ring|Torus)Name[ \t]*=)");
    return RE2::PartialMatch(sample.text(), entry) || saysThereIsNone(sample.text());
}

std::map<std::string, std::string> fieldsOf(std::string_view entry) {
    // The next key is not taken as a value, as in "Nodes= BlockSize=18" for an empty block.
    static const RE2 field(R"re((\w+)\s*=\s*(?:"?([^\s"=]*)(?:["\s]|$))?)re");
    std::map<std::string, std::string> fields;
    std::string key;
    std::string value;
    for (re2::StringPiece rest(entry); RE2::FindAndConsume(&rest, field, &key, &value);) {
        fields[lower(key)] = value;
    }
    return fields;
}

void readEntry(Parse& file, std::string_view entry, LineNumber line, Switches& switches) {
    static const std::array<std::string, 3> levels = {"block", "ring", "torus"};
    auto fields = fieldsOf(entry);
    const auto* level =
        std::ranges::find_if(levels, [&](const auto& name) { return fields.contains(name + "name"); });
    // An aggregated block only helps the scheduler to plan large jobs, and is not a physical group.
    const bool placesNothing = trim(entry).empty() || fields.contains("blocksizes") ||
                               fields.contains("aggregatedblock") || saysThereIsNone(entry);
    file.skipOnError(line, [&] {
        if (fields.contains("switchname")) {
            switches[fields["switchname"]] = {expandHostlist(fields["nodes"]),
                                              expandHostlist(fields["switches"]), line};
        } else if (level != levels.end()) {
            for (const auto& host : expandHostlist(fields["nodes"])) {
                file.records.placements.push_back(
                    {file.node(host), *level, fields[*level + "name"], file.at(line)});
            }
        } else if (!placesNothing) {
            file.skip(line, "neither a switch nor a block");
        }
    });
}

void parse(Parse& file) {
    Switches switches;
    std::string entry;
    LineNumber start = 0;
    while (const auto line = file.lines().next()) {
        start = entry.empty() ? line->number : start;
        const auto uncommented = line->text.substr(0, line->text.find('#'));
        entry += trim(uncommented).empty() ? "" : uncommented;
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
