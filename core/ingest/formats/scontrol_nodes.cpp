// scontrol show nodes, with a paragraph or (-o) a line for each node.
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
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
    const auto& lines = sample.lines();
    // slurm.conf has NodeName= and State= too.
    return std::any_of(lines.begin(), lines.begin() + std::min<std::ptrdiff_t>(20, std::ssize(lines)),
                       startsNode) &&
           (contains(sample.text(), "CPUAlloc=") || contains(sample.text(), "BootTime=") ||
            contains(sample.text(), " Reason="));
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
    std::string reason;
    std::string since;
    if (!RE2::PartialMatch(entry, signedReason, &reason, &since)) {
        RE2::PartialMatch(entry, bareReason, &reason);
    }
    if (const auto at = entry.find(" Reason="); at != std::string_view::npos) {
        line += static_cast<LineNumber>(std::ranges::count(entry.substr(0, at), '\n'));
    }
    file.skipOnError(
        line, [&] { states.add(line, slurm::valueOf(entry, "NodeName"), state, trim(reason), since); });
}

void parse(Parse& file) {
    slurm::NodeStates states(file);
    std::string entry;
    LineNumber first = 0;
    while (const auto line = file.lines().next()) {
        if (startsNode(line->text)) {
            if (first > 0) {
                readNode(file, states, entry, first);
            }
            entry.clear();
            first = line->number;
        }
        entry.append(line->text).append("\n");
    }
    if (first > 0) {
        readNode(file, states, entry, first);
    }
    states.finish();
}

} // namespace
} // namespace scontrol_nodes

const Format scontrolNodesFormat{"scontrol-nodes", "scontrol's list of nodes", scontrol_nodes::detect,
                                 scontrol_nodes::parse};

} // namespace faultline::ingest
