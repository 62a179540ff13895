#include "core/workbench/inspection.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/failures/present/describe.h"
#include "core/features/inputs/sources.h"
#include "core/features/outliers/feature.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/history.h"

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

Section membersOf(const verdicts::Verdicts& verdicts, std::span<const NodeId> nodes) {
    std::map<std::pair<Tone, std::string_view>, std::vector<NodeId>, std::greater<>> alike;
    for (const auto node : nodes) {
        const auto standing = standingOf(verdicts, node);
        alike[{standing.tone, standing.label}].push_back(node);
    }
    Section section{"Its nodes"};
    for (const auto& [standing, members] : alike) {
        section.blocks.emplace_back(Remark{standing.first, std::string(standing.second) + ": " +
                                                               verdicts.snapshot().list(members, 24)});
    }
    return section;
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
        Section lists;
        for (const auto action : {NodeAction::drain, NodeAction::retest, NodeAction::notTested}) {
            auto names = mapped<Phrase>(verdicts.with(action), [&](const verdicts::Verdict* verdict) {
                return verdicts.hostOf(*verdict);
            });
            if (!names.empty()) {
                lists.blocks.emplace_back(Remark{termOf(action).tone, std::string(termOf(action).label) +
                                                                          ": " + listed(names, 24)});
            }
        }
        if (lists.blocks.empty()) {
            lists.blocks.emplace_back(verdicts::conclusionOf(verdicts));
        }
        const Section hint{
            "Evidence",
            {Remark{Tone::plain,
                    "Click a node anywhere to see its verdict, its timeline and its source lines."}}};
        return {"All nodes", sizeOf(snapshot), std::nullopt, {std::move(lists), hint}};
    }
    Inspection inspection{.name = snapshot.name(subject),
                          .sections = sectionsOn(request, verdicts, inspected)};
    if (const auto category = outliers::gradesFor(request)->categoryOf(subject)) {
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
        inspection.sections.push_back(membersOf(verdicts, group.nodes));
    } else if (subject.kind == Ref::Kind::run) {
        const auto& run = snapshot.run(idAt<RunId>(subject.id));
        inspection.name = std::string(snapshot.source(run.evidence.source).name());
        inspection.place = "NCCL run of " + counted(run.ranks, "rank");
        inspection.sections.push_back(membersOf(verdicts, run.nodes()));
    }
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
