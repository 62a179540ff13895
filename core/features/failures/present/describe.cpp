#include "core/features/failures/present/describe.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/marked.h"
#include "core/features/failures/own_classes.h"
#include "core/features/failures/settings.h"
#include "core/findings/pages.h"

#include <fmt/format.h>

#include <map>

namespace faultline::failures {
namespace {

void addSiteWide(const Reliability& reliability, std::vector<Remark>& remarks) {
    std::map<std::uint32_t, std::vector<OutageAt>> shownOfEvent;
    for (const auto at : reliability.shown) {
        if (const auto* event = reliability.outages->eventOf(reliability.outage(at));
            event != nullptr && event->kind == SharedEvent::Kind::site) {
            shownOfEvent[*reliability.outage(at).event].push_back(at);
        }
    }
    for (const auto& [event, members] : shownOfEvent) {
        constexpr std::array names = {"power loss", "maintenance", "outage"};
        const auto reason = reliability.outages->events[event].reason;
        const auto& middle = reliability.outage(members[members.size() / 2]);
        remarks.push_back(
            {reason == Reason::maintenance ? Tone::plain : Tone::warning,
             fmt::format("Site-wide {} at {}: {}{}.", names.at(indexOf(reason)),
                         displayTime(reliability.outage(members.back()).start),
                         counted(members.size(), "node"),
                         middle.end ? ", for about " + displayDuration(*middle.length()) : "")});
    }
}

std::string whatJobsShow(const Snapshot& snapshot) {
    const auto wide = countIf(snapshot.records().jobs, [](const Job& job) {
        return job.nodes.size() > 1 && job.state == "NODE_FAIL";
    });
    return fmt::format("Only jobs of one node that ended in NODE_FAIL are counted{}. Add syslog, "
                       "slurmctld.log or the output of: sacctmgr -P show event",
                       wide > 0 ? ", and not " + counted(wide, "wider job") +
                                      " that did, since a job does not say which node failed"
                                : "");
}

/// "among 24 nodes in 14 days", or the mean watched time if the nodes were watched for only part of it.
std::string whatWasWatched(const Reliability& reliability) {
    constexpr double secondsADay = 86400;
    auto nodes = (reliability.nodes == 1 ? "on " : "among ") + counted(reliability.nodes, "node");
    if (!reliability.span || reliability.nodeDays <= 0) {
        return nodes;
    }
    const double seconds = reliability.nodeDays * secondsADay / static_cast<double>(reliability.nodes);
    const double collected = secondsIn(without(std::array{*reliability.span}, reliability.gaps));
    return seconds >= 0.8 * collected
               ? nodes + " in " + displayDuration(reliability.span->length())
               : fmt::format("{}, watched for {}{}", nodes, displayDuration(durationOfSeconds(seconds)),
                             reliability.nodes > 1 ? " each on average" : "");
}

std::string whyOutagesMayBeMissed(const Reliability& reliability) {
    if (!reliability.mayMissOutages() || reliability.population.empty()) {
        return "the files cover no stretch of time in the selection";
    }
    if (!reliability.outages->activity->span) {
        return reliability.outages->activity->jobs.empty()
                   ? "a listing of node states shows only the nodes that are out now"
                   : "jobs show only the failures that end a job";
    }
    if (reliability.fullyWatched > 0) {
        return fmt::format("only {} of the nodes {} a heartbeat, such as cron's lines, and the others' "
                           "silence means nothing",
                           Value(reliability.fullyWatched).text(0),
                           reliability.fullyWatched == 1 ? "has" : "have");
    }
    return "the logs show no heartbeat, such as cron's lines, so silence means nothing";
}

Remark countOfFailures(const Reliability& reliability) {
    const auto others =
        countIf(reliability.shown, [&](OutageAt at) { return !reliability.outage(at).outsideSpan; }) -
        reliability.failures.size();
    const auto besides = others > 0 ? ", besides " + counted(others, "normal or site-wide outage") : "";
    if (reliability.cannotTell()) {
        return {Tone::unknown,
                fmt::format("Cannot tell whether there were failures {}{}: {}.", whatWasWatched(reliability),
                            besides, whyOutagesMayBeMissed(reliability))};
    }
    const auto count = fmt::format("{} {}{}.", counted(reliability.failures.size(), "failure"),
                                   whatWasWatched(reliability), besides);
    return {reliability.failures.empty() ? Tone::plain : Tone::warning,
            reliability.mayMissOutages() ? fmt::format("At least {} Cannot tell whether there were more: {}.",
                                                       count, whyOutagesMayBeMissed(reliability))
                                         : count};
}

findings::Finding findingOnNodes(const Snapshot& snapshot, std::span<const NodeId> nodes,
                                 const Phrase& rest) {
    return {.remark = {Tone::warning, snapshot.list(nodes) + rest},
            .page = page::failures,
            .focus = nodes.size() == 1 ? Ref(nodes[0]) : Ref(),
            .nodes = snapshot.names(nodes)};
}

void addStillDown(const Reliability& reliability, std::vector<findings::Finding>& found) {
    std::vector<NodeId> nodes;
    for (const auto at : reliability.shown) {
        if (const auto& outage = reliability.outage(at);
            outage.isStillDown() && outage.kind != OutageClass::normal) {
            nodes.push_back(outage.node);
        }
    }
    sortUnique(nodes);
    if (!nodes.empty()) {
        found.push_back(
            findingOnNodes(reliability.snapshot(), nodes, " went down and gave no sign of life since."));
    }
}

void addRepeaters(const Reliability& reliability, std::vector<findings::Finding>& found) {
    const auto offenders = reliability.offenders();
    if (offenders.empty()) {
        return;
    }
    const auto worst = *std::ranges::find(reliability.repeaters, offenders[0], &Offender::node);
    found.push_back(findingOnNodes(
        reliability.snapshot(), offenders,
        fmt::format(" failed more often than chance explains: {}{} times, where chance gives {}.",
                    offenders.size() > 1 ? "the first " : "", worst.failures,
                    worst.expected < 0.1 ? "under 0.1" : formatNumber(worst.expected, 1))));
}

/// A line or two for each, since the inspector is too narrow for a table.
Remark lineOnOutage(const Outages& outages, const Outage& outage, bool withNode) {
    const auto cause = causeOf(outages, outage);
    const auto length = outage.end ? displayDuration(*outage.length()) : "no end seen";
    return {termOf(outage.kind).tone,
            (withNode ? Phrase(outages.snapshot().host(outage.node)) + ", " : Phrase()) +
                fmt::format("{}, {}. {}", displayTime(outage.start), length, classLabelOf(outage)) +
                (cause.empty() ? cause : ": " + cause) + "."};
}

} // namespace

std::string absenceOf(const Outages& outages) {
    if (outages.activity->span || !outages.all.empty() || !outages.snapshot().records().downtimes.empty() ||
        !outages.activity->jobs.empty()) {
        return {};
    }
    const auto panics = outages.activity->unplacedPanics.size();
    return fmt::format(
        "cannot tell when any node was down: there are no dated lines from a named node's operating system, "
        "no jobs with nodes and no records of nodes being down{}. Add syslog, slurmctld.log, a table of "
        "failures, or the output of: sacctmgr -P show event",
        panics > 0 ? ", though " + counted(panics, "line") + (panics == 1 ? " shows" : " show") + " a crash"
                   : "");
}

std::vector<findings::Finding> findingsOn(const Reliability& reliability) {
    constexpr std::size_t mostGaps = 5;
    if (!absenceOf(*reliability.outages).empty()) {
        return {};
    }
    std::vector<findings::Finding> found = {{countOfFailures(reliability), page::failures}};
    addStillDown(reliability, found);
    std::vector<Remark> remarks;
    addSiteWide(reliability, remarks);
    for (const auto& gap : firstOf(reliability.gaps, mostGaps)) {
        remarks.push_back({Tone::notice, fmt::format("No logs were collected for {} from {}. The nodes did "
                                                     "not boot afterwards, so this is a gap and no outage.",
                                                     displayDuration(gap.length()), displayTime(gap.start))});
    }
    if (reliability.gaps.size() > mostGaps) {
        remarks.push_back(
            {Tone::notice, "The logs have " + counted(reliability.gaps.size() - mostGaps, "more gap") + "."});
    }
    for (auto& remark : remarks) {
        found.push_back({std::move(remark), page::failures});
    }
    addRepeaters(reliability, found);
    return found;
}

std::vector<Remark> headlines(const Reliability& reliability) {
    return mapped(findingsOn(reliability), &findings::Finding::remark);
}

std::vector<Remark> caveats(const Reliability& reliability) {
    const auto& snapshot = reliability.snapshot();
    auto remarks = reliability.outages->remarks;
    if (const auto& panics = reliability.outages->activity->unplacedPanics; !panics.empty()) {
        const auto place = reliability.outages->activity->log->evidence(panics[0]);
        remarks.push_back(
            {Tone::warning,
             fmt::format("Not counted: {} of a crash with no node or no sound date, or from a BMC's log. "
                         "See {}:{}.",
                         counted(panics.size(), "line"), snapshot.source(place.source).name(), place.line)});
    }
    if (reliability.seenOnlyByJobs) {
        remarks.push_back({Tone::warning, whatJobsShow(snapshot)});
    }
    if (!reliability.rarelyHeard.empty()) {
        remarks.push_back({Tone::unknown, "No heartbeat, so only boots, panics, reports and records count: " +
                                              snapshot.list(reliability.rarelyHeard) + "."});
    }
    if (!reliability.unheard.empty()) {
        remarks.push_back(
            {Tone::unknown, "No log lines at all, so left out: " + snapshot.list(reliability.unheard) + "."});
    }
    if (reliability.knowsOnlyFailedNodes()) {
        remarks.push_back(
            {Tone::notice, fmt::format("Nodes that never failed may be missing from the files, which makes "
                                       "the rates too high. Add a topology, or set {}.",
                                       setting::fleetSize.key)});
    }
    return remarks;
}

Tally classTally(const Reliability& reliability) {
    if (reliability.cannotTell() && reliability.shown.empty()) {
        return {{{"Outages", "cannot tell", Tone::unknown}}};
    }
    Tally tally{{{"Outages", Value(reliability.shown.size()).text(0)}}};
    for (std::size_t kind = 0; kind < outageClassCount; ++kind) {
        const auto term = termOf(idAt<OutageClass>(kind));
        tally.counts.push_back(
            {std::string(term.label), Value(reliability.ofClass.at(kind)).text(0), term.tone});
    }
    return tally;
}

Facts rates(const Reliability& reliability) {
    Facts facts{"Rates", {}, Facts::Layout::list};
    const auto percent = [](double share) { return formatNumber(share * 100, 2) + "%"; };
    // A node without a heartbeat may have been up long after its last line, and long before its next.
    const std::string atLeast = reliability.mayMissOutages() ? "at least " : "";
    const std::string atMost = reliability.mayMissOutages() ? "at most " : "";
    if (const auto rate = reliability.failuresPerThousandNodeDays) {
        facts.items.push_back({"Failures per 1,000 node-days",
                               atLeast + formatNumber(*rate, decimalsFor(*rate, 3)), Tone::plain,
                               formatNumber(reliability.nodeDays, 1) + " node-days"});
    }
    if (reliability.nodeMtbf) {
        facts.items.push_back({"MTBF of a node", atMost + displayDuration(*reliability.nodeMtbf), Tone::plain,
                               displayDuration(*reliability.systemMtbf) + " for all together"});
    }
    if (reliability.medianRepair) {
        facts.items.push_back({"Median time to repair", atMost + displayDuration(*reliability.medianRepair),
                               Tone::plain, "mean " + displayDuration(*reliability.meanRepair)});
    }
    if (reliability.availability) {
        facts.items.push_back({"Availability", percent(*reliability.availability), Tone::plain,
                               percent(*reliability.unplannedAvailability) + " excusing normal outages"});
    }
    return facts;
}

std::vector<Control> controls(const Settings& settings) {
    const auto control = [&](const Setting& setting, double high, int decimals) {
        return Control{&setting, std::string(setting.key), settings.number(setting), setting.bounds.min, high,
                       decimals};
    };
    return {control(setting::silence, 30, 1), control(setting::leastSilence, 240, 0)};
}

std::vector<Section> describe(const ReliabilityPtr& reliability, std::size_t mostRows) {
    constexpr std::size_t mostInSummary = 12;
    const auto opening = headlines(*reliability);
    if (opening.empty()) {
        return {};
    }
    Section section{"Failures", {opening.begin(), opening.end()}};
    append(section.blocks, caveats(*reliability));
    section.blocks.insert(section.blocks.end(), {classTally(*reliability), rates(*reliability),
                                                 causeTable(*reliability).cutTo(mostInSummary),
                                                 repeaterTable(reliability).cutTo(mostInSummary)});
    const auto table = outageTable(reliability);
    auto latest = indexesWhere(table.rows, [&](std::size_t row) {
        return reliability->outages->isFailure(reliability->outage(reliability->shown[row]));
    });
    std::ranges::reverse(latest);
    section.blocks.emplace_back((latest.empty() ? table.rankedFromEnd("The latest outages")
                                                : table.ranked("The latest failures", std::move(latest)))
                                    .cutTo(mostRows));
    if (table.rows > mostRows) {
        section.blocks.emplace_back(Remark{Tone::plain, "`faultline failures --format csv` lists all " +
                                                            counted(table.rows, "outage") + "."});
    }
    return {std::move(section)};
}

std::vector<Section> inspect(const ReliabilityPtr& reliability, Ref subject) {
    constexpr std::size_t mostListed = 8;
    std::vector<std::size_t> rows;
    std::vector<const Outage*> failed;
    for (auto row = reliability->shown.size(); row-- > 0;) {
        if (const auto& outage = reliability->outage(reliability->shown[row]);
            isPartOf(outage.node, subject, reliability->snapshot().topology())) {
            rows.push_back(row);
            if (reliability->outages->isFailure(outage)) {
                failed.push_back(&outage);
            }
        }
    }
    if (rows.empty()) {
        return {};
    }
    const bool isNode = subject.kind == Ref::Kind::node;
    const bool offends = isNode && std::ranges::count(reliability->offenders(), idAt<NodeId>(subject.id)) > 0;
    // One maintenance of the site would otherwise fill a rack's list.
    std::ranges::stable_partition(rows, [&](std::size_t row) {
        return reliability->outages->isFailure(reliability->outage(reliability->shown[row]));
    });
    Section list{
        "Outages, the latest failures first",
        {Remark{offends ? Tone::warning : Tone::plain,
                fmt::format("{} in {}{}.", counted(failed.size(), "failure"), counted(rows.size(), "outage"),
                            offends ? ": more than chance explains" : "")}}};
    for (const auto row : firstOf(rows, mostListed)) {
        list.blocks.emplace_back(
            lineOnOutage(*reliability->outages, reliability->outage(reliability->shown[row]), !isNode));
    }
    if (rows.size() > mostListed) {
        list.blocks.emplace_back(Remark{
            Tone::plain, fmt::format("The Failures page has the other {}.", rows.size() - mostListed)});
    }
    std::vector<Section> sections = {std::move(list)};
    if (isNode && !failed.empty()) {
        sections.push_back(inspect(*reliability->outages, *failed[0]));
    }
    return sections;
}

} // namespace faultline::failures
