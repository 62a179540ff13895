// Lines in which one machine says that another is down, or up again.
#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/failures/survey_steps.h"

namespace faultline::failures {
namespace {

/// The known nodes of a hostlist that stands in a sentence.
std::vector<NodeId> nodesOfHostlist(std::string_view word, const Snapshot& snapshot) {
    try {
        return mappedIfPresent(expandHostlist(word.substr(0, word.find_last_not_of(",.:;") + 1)),
                               [&](const std::string& name) { return snapshot.findNode(name); });
    } catch (const Error&) {
        // A list that syslog cut short names no node for certain.
        return {};
    }
}

/// The nodes that a report is about: those after the word "node" or "nodes", or else all that it names.
std::vector<NodeId> subjectsOf(std::string_view line, NodeId reporter, const Snapshot& snapshot) {
    const auto all = words(line);
    bool hasSubject = false;
    for (std::size_t at = 1; at < all.size(); ++at) {
        if (equalsIgnoringCase(all[at - 1], "node") || equalsIgnoringCase(all[at - 1], "nodes")) {
            if (auto nodes = nodesOfHostlist(all[at], snapshot); !nodes.empty()) {
                return nodes;
            }
            hasSubject = hasSubject || std::ranges::any_of(all[at], isDigit);
        }
    }
    auto named = hasSubject ? std::vector<NodeId>() : nodesNamedIn(line, snapshot);
    std::erase(named, reporter);
    return named;
}

} // namespace

std::vector<Report> findReports(const Activity& activity) {
    const auto& log = *activity.log;
    // The reader of slurmctld's log has already turned that log's reports into records.
    const auto rows = filtered(log.knownRows(), [&](LogRow row) {
        return activity.isReport(row) && log.time(row) &&
               !isSchedulerLog(*activity.snapshot, log.evidence(row).source);
    });
    const auto lines = rows.empty() ? std::vector<std::string>() : log.rawLines(rows);
    std::vector<Report> reports;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const auto down = contains(lines[at], "rebooted") ? Report::Says::rebooted : Report::Says::down;
        const auto says = activity.marks(rows[at], Signature::Marks::up) ? Report::Says::up : down;
        // In a file without host names every line is given to one node, even the reports about that node.
        const bool hostIsGuessed = !activity.snapshot->source(log.evidence(rows[at]).source).host.empty();
        for (const auto node : subjectsOf(trim(lines[at]), log.node(rows[at]), *activity.snapshot)) {
            if (node != log.node(rows[at]) || hostIsGuessed) {
                reports.push_back({node, rows[at], says});
            }
        }
    }
    return reports;
}

} // namespace faultline::failures
