#include "core/workbench/inspection.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/failures/present/describe.h"
#include "core/features/inputs/sources.h"
#include "core/features/outliers/feature.h"
#include "core/features/verdicts/coverage.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/history.h"
#include "core/present/short_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline {
namespace {

std::string placeOfNode(const Topology& topology, NodeId node) {
    std::vector<std::string> parts;
    for (std::size_t level = 0; level < topology.levels().size(); ++level) {
        if (const auto group = topology.groupOf(node, level)) {
            parts.push_back(topology.label(*group));
        }
    }
    return parts.empty() ? "no topology" : join(parts, " · ");
}

Term standingOf(const verdicts::Verdicts& verdicts, NodeId node) {
    return verdicts.isShown[indexOf(node)] ? termOf(verdicts.of(node).action())
                                           : Term{"outside", "Outside the selection", Tone::unknown};
}

/// How many there are, and the first of them. Long names have a line each, or they would break anywhere.
void addNames(Section& section, const Snapshot& snapshot, Term standing, std::span<const Host> hosts) {
    constexpr std::size_t longName = 16;
    constexpr std::size_t mostLines = 5;
    constexpr std::size_t mostUrgent = 24;
    constexpr std::size_t mostOthers = 8;
    const bool isUrgent = standing.tone == Tone::bad || standing.tone == Tone::warning;
    const auto label = std::string(standing.label) + ": ";
    const auto names = mapped(firstOf(hosts, isUrgent ? mostUrgent : mostOthers),
                              [&](const Host& host) { return withShortNames(host, snapshot); });
    if (maxOf(names, [](const Phrase& name) { return characterCount(name.text()); }) <= longName) {
        section.blocks.emplace_back(Remark{standing.tone, label + listed(names, names.size(), hosts.size())});
        return;
    }
    section.blocks.emplace_back(Remark{standing.tone, label + counted(hosts.size(), "node")});
    if (standing.tone == Tone::good || (standing.tone == Tone::unknown && hosts.size() > mostLines)) {
        return;
    }
    for (const auto& name : firstOf(names, mostLines)) {
        section.blocks.emplace_back(Remark{Tone::plain, "· " + name});
    }
    if (hosts.size() > mostLines) {
        section.blocks.emplace_back(
            Remark{Tone::plain, fmt::format("and {} more", Value(hosts.size() - mostLines).text(0))});
    }
}

void shortenNames(std::vector<Section>& sections, const Snapshot& snapshot) {
    for (auto& section : sections) {
        for (auto& block : section.blocks) {
            if (auto* remark = std::get_if<Remark>(&block)) {
                remark->text = withShortNames(remark->text, snapshot);
            }
        }
    }
}

Section membersOf(const verdicts::Verdicts& verdicts, std::span<const NodeId> nodes) {
    // By NodeAction, and then those outside the selection.
    std::array<std::vector<NodeId>, nodeActionCount + 1> alike;
    for (const auto node : nodes) {
        alike.at(verdicts.isShown[indexOf(node)] ? indexOf(verdicts.of(node).action()) : nodeActionCount)
            .push_back(node);
    }
    Section section{"Its nodes"};
    for (const auto& members : alike) {
        if (!members.empty()) {
            addNames(section, verdicts.snapshot(), standingOf(verdicts, members[0]),
                     mapped(members, [&](NodeId node) { return verdicts.snapshot().host(node); }));
        }
    }
    return section;
}

/// The worst that is known of the group or of any of its nodes, whatever is selected.
Term standingOfGroup(const verdicts::Verdicts& verdicts, const Group& group,
                     std::optional<outliers::Category> ownRuns) {
    const auto count = [&](NodeAction action) {
        return countIf(group.nodes, [&](NodeId node) { return verdicts.of(node).action() == action; });
    };
    if (count(NodeAction::drain) > 0) {
        return {"holds_drain", "Holds a drain", Tone::bad};
    }
    if (ownRuns && ownRuns != outliers::Category::healthy) {
        return {"flagged", "Flagged in NCCL", termOf(*ownRuns).tone};
    }
    if (count(NodeAction::retest) > 0) {
        return {"holds_retest", "Holds a retest", Tone::warning};
    }
    if (count(NodeAction::monitor) > 0) {
        return {"holds_monitor", "Some to monitor", Tone::notice};
    }
    const auto untested = count(NodeAction::notTested);
    if (untested > 0 && untested < group.nodes.size()) {
        return {"partly_tested", "Partly tested", Tone::unknown};
    }
    return termOf(untested > 0 ? NodeAction::notTested : NodeAction::healthy);
}

Inspection inspectWholeCase(const verdicts::Verdicts& verdicts) {
    Section lists;
    for (const auto action :
         {NodeAction::drain, NodeAction::retest, NodeAction::monitor, NodeAction::notTested}) {
        const auto hosts = mapped(verdicts.with(action), [&](const verdicts::Verdict* verdict) {
            return verdicts.hostOf(*verdict);
        });
        if (!hosts.empty()) {
            addNames(lists, verdicts.snapshot(), termOf(action), hosts);
        }
    }
    if (lists.blocks.empty()) {
        lists.blocks.emplace_back(verdicts::conclusionOf(verdicts));
    }
    Section evidence{"Evidence"};
    for (const auto& each : verdicts::coverageFor(verdicts.request)) {
        if (!each.extent.empty()) {
            evidence.blocks.emplace_back(
                Remark{Tone::plain, fmt::format("{}: {}", each.kind.label, each.extent)});
        }
    }
    if (!verdicts.all.empty()) {
        evidence.blocks.emplace_back(Remark{
            Tone::plain, "Click a node anywhere to see its verdict, its timeline and its source lines."});
    }
    Inspection inspection{"All nodes", sizeOf(verdicts.snapshot()), std::nullopt, {std::move(lists)}};
    if (verdicts.shown.size() < verdicts.all.size()) {
        inspection.name = "Selected nodes";
        inspection.place = fmt::format("{} of {}", Value(verdicts.shown.size()).text(0), inspection.place);
    }
    if (!evidence.blocks.empty()) {
        inspection.sections.push_back(std::move(evidence));
    }
    return inspection;
}

std::vector<Section> sectionsOn(const Request& request, const verdicts::Verdicts& verdicts,
                                const Inspected& inspected) {
    std::vector<Section> sections;
    std::vector<Section> lines;
    for (const auto* feature : allFeatures()) {
        if (feature->inspect != nullptr && verdicts.waitedFor(feature)) {
            const auto added = feature->inspect(request, inspected);
            // A run's own account comes before its grade among like runs.
            sections.insert(inspected.subject.kind == Ref::Kind::run ? sections.begin() : sections.end(),
                            added.begin(), added.end());
        }
        if (const auto node = inspected.node(); node && feature->inspectLines != nullptr) {
            append(lines, feature->inspectLines(request, *node));
        }
    }
    append(sections, std::move(lines));
    return sections;
}

} // namespace

Badges badgesOf(const verdicts::Verdicts& verdicts, const outliers::Result& grades, Ref subject) {
    Badges badges;
    if (subject.kind != Ref::Kind::group) {
        if (const auto tone = standingOf(verdicts, idAt<NodeId>(subject.id)).tone; tone != Tone::good) {
            badges.emplace_back(tone, "");
        }
        return badges;
    }
    std::map<Tone, std::size_t> counts;
    for (const auto node : verdicts.snapshot().topology().group(idAt<GroupId>(subject.id)).nodes) {
        ++counts[standingOf(verdicts, node).tone];
    }
    for (const auto tone : {Tone::warning, Tone::bad}) {
        if (counts[tone] > 0) {
            badges.emplace_back(tone, std::to_string(counts[tone]));
        }
    }
    if (const auto own = grades.categoryOf(subject); own && own != outliers::Category::healthy) {
        badges.emplace_back(termOf(*own).tone, "NCCL");
    }
    return badges;
}

Inspection inspect(const Request& request, const verdicts::Verdicts& verdicts, const Inspected& inspected) {
    const auto subject = inspected.subject;
    const auto& snapshot = verdicts.snapshot();
    const auto& topology = snapshot.topology();
    if (!subject) {
        return inspectWholeCase(verdicts);
    }
    Inspection inspection{.name = snapshot.name(subject),
                          .sections = sectionsOn(request, verdicts, inspected)};
    const auto category = outliers::gradesFor(request)->categoryOf(subject);
    if (category) {
        inspection.status = termOf(*category);
    }
    if (subject.kind == Ref::Kind::node) {
        const auto node = idAt<NodeId>(subject.id);
        inspection.name = snapshot.host(node);
        auto& sections = inspection.sections;
        const auto& verdict = verdicts.of(node);
        sections.insert(sections.begin(), verdicts::inspect(verdicts, verdict));
        if (auto history = verdicts::historyFacts(verdict); !history.items.empty()) {
            auto title = std::exchange(history.title, "");
            sections.insert(sections.begin() + 1, {std::move(title), {std::move(history)}});
        }
        inspection.place = placeOfNode(topology, node);
        inspection.status = standingOf(verdicts, node);
        inspection.timeline = verdicts::timelineOf(verdicts, node);
    } else if (subject.kind == Ref::Kind::group) {
        const auto& group = topology.group(idAt<GroupId>(subject.id));
        inspection.place = topology.levels()[group.level] + " of " + counted(group.nodes.size(), "node");
        inspection.status = standingOfGroup(verdicts, group, category);
        inspection.sections.insert(inspection.sections.begin(), membersOf(verdicts, group.nodes));
    } else if (subject.kind == Ref::Kind::run) {
        const auto& run = snapshot.run(idAt<RunId>(subject.id));
        inspection.name = std::string(snapshot.source(run.evidence.source).name());
        inspection.place = "NCCL run of " + counted(run.ranks, "rank");
        inspection.sections.push_back(membersOf(verdicts, run.nodes()));
    }
    shortenNames(inspection.sections, snapshot);
    return inspection;
}

Inspection inspect(const correlation::Correlation& correlation, const failures::OutageIndexes& marked) {
    constexpr std::size_t mostDetailed = 5;
    const auto& outages = correlation.outages();
    const auto& first = outages.all[marked.at(0)];
    Inspection inspection{counted(marked.size(), "outage"), "from " + displayTime(first.start)};
    if (marked.size() == 1) {
        inspection = {correlation.snapshot().host(first.node),
                      placeOfNode(correlation.snapshot().topology(), first.node), termOf(first.kind)};
    }
    Section shared{"Part of"};
    for (const auto& incident : correlation.incidents) {
        if (shared.blocks.size() < mostDetailed && std::ranges::any_of(incident.outages, [&](auto at) {
                return std::ranges::binary_search(marked, at);
            })) {
            shared.blocks.emplace_back(Remark{correlation::termOf(incident.kind).tone,
                                              correlation::sentenceOf(correlation, incident)});
        }
    }
    if (!shared.blocks.empty()) {
        inspection.sections.push_back(std::move(shared));
    }
    for (const auto at : firstOf(marked, mostDetailed)) {
        auto& section = inspection.sections.emplace_back(failures::inspect(outages, outages.all[at]));
        if (marked.size() > 1) {
            section.title = fmt::format("{}, {}", correlation.snapshot().name(outages.all[at].node),
                                        displayTime(outages.all[at].start));
        }
    }
    if (marked.size() > mostDetailed) {
        inspection.sections.push_back(
            {"",
             {Remark{Tone::plain,
                     fmt::format("The list of outages has the other {}.", marked.size() - mostDetailed)}}});
    }
    return inspection;
}

} // namespace faultline
