// scontrol show nodes, with a paragraph or (-o) a line for each node.
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"
#include "core/ingest/slurm/node_states.h"
#include "core/ingest/slurm/words.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace scontrol_nodes {
namespace {

bool startsNode(std::string_view line) {
    return trim(line).starts_with("NodeName=");
}

bool detect(const Sample& sample) {
    // slurm.conf has NodeName= and State= too.
    return std::ranges::any_of(firstOf(sample.lines(), 20), startsNode) &&
           containsAny(sample.text(), {"CPUAlloc=", "BootTime=", " Reason="});
}

void readNode(Parse& file, slurm::NodeStates& states, std::string_view entry, LineNumber line) {
    // "[user@time]", where an LDAP or AD user name may have an @ of its own.
    static const RE2 signedReason(R"((?s)\sReason=(.*?)\s*\[[^\[\]]*@([^\[\]@]+)\])");
    static const RE2 bareReason(R"(\sReason=([^\n]*))");
    const auto state = slurm::valueOf(entry, "State");
    if (state.empty()) {
        file.skip(line, "the node's record is cut short before its State");
        return;
    }
    static const RE2 system(R"(\sOS=Linux (\d\S+))");
    const auto host = slurm::valueOf(entry, "NodeName");
    if (std::string kernel; isHostName(host) && RE2::PartialMatch(entry, system, &kernel)) {
        file.describe({.node = file.node(host)}, {{Attribute::kernel, kernel}}, file.source().date,
                      file.at(line));
    }
    std::string reason;
    std::string since;
    if (!RE2::PartialMatch(entry, signedReason, &reason, &since)) {
        RE2::PartialMatch(entry, bareReason, &reason);
    }
    if (const auto at = entry.find(" Reason="); at != std::string_view::npos) {
        line += static_cast<LineNumber>(std::ranges::count(entry.substr(0, at), '\n'));
    }
    file.skipOnError(line, [&] { states.add(line, host, state, trim(reason), since); });
}

void parse(Parse& file) {
    slurm::NodeStates states(file);
    slurm::readEntries(file, startsNode, [&](LineNumber line, std::string_view entry) {
        if (startsNode(entry)) {
            readNode(file, states, entry, line);
        }
    });
    states.finish();
}

} // namespace
} // namespace scontrol_nodes

const Format scontrolNodesFormat{"scontrol-nodes", "scontrol's list of nodes", scontrol_nodes::detect,
                                 scontrol_nodes::parse};

} // namespace faultline::ingest
