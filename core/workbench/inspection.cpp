#include "core/workbench/inspection.h"

#include "core/base/text.h"
#include "core/features/blackholes/present/describe.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/failures/present/describe.h"
#include "core/features/health/present/describe.h"
#include "core/features/outliers/present/sections.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/history.h"
#include "core/workbench/health_answers.h"
#include "core/workbench/telemetry_answers.h"
#include "core/workbench/verdict_answers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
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

Term standingOf(const Answers& answers, NodeId node) {
    return answers.nccl->shows(node) ? termOf(answers.verdicts->of(node).action())
                                     : Term{"outside", "Outside the selection", Tone::unknown};
}

Section membersOf(const Answers& answers, std::span<const NodeId> nodes) {
    std::map<std::pair<Tone, std::string_view>, std::vector<NodeId>, std::greater<>> alike;
    for (const auto node : nodes) {
        const auto standing = standingOf(answers, node);
        alike[{standing.tone, standing.label}].push_back(node);
    }
    Section section{"Its nodes"};
    for (const auto& [standing, members] : alike) {
        section.blocks.emplace_back(Remark{standing.first, std::string(standing.second) + ": " +
                                                               answers.snapshot().list(members, 24)});
    }
    return section;
}

void addNccl(const Answers& answers, Ref subject, std::vector<Section>& sections) {
    auto added = nccl::inspect(*answers.nccl, subject, gemmLookup(answers.outliers));
    for (const auto& bisection : answers.bisections) {
        if (const auto node = std::ranges::find(bisection->nodes, subject, &bisect::Status::Node::ref);
            node != bisection->nodes.end()) {
            added.push_back(
                {"Bisection",
                 {Remark{node->standing.tone, std::string(node->standing.label) + ": " + node->reason}}});
        }
    }
    sections.insert(subject.kind == Ref::Kind::run ? sections.begin() : sections.end(), added.begin(),
                    added.end());
}

Answers answersWithoutVerdicts(Workbench& workbench, const Request& request,
                               correlation::CorrelationPtr correlation) {
    return {request,
            workbench.outliers(request),
            workbench.nccl(request),
            workbench.bisections(request),
            workbench.knownLines(request),
            workbench.bookmarks(request),
            workbench.health().signs(request),
            workbench.health().blackHoles(request),
            std::move(correlation)};
}

} // namespace

std::string sizeOf(const Snapshot& snapshot) {
    const auto racks = snapshot.topology().racks().size();
    return counted(snapshot.nodeCount(), "node") + (racks > 0 ? " in " + counted(racks, "rack") : "");
}

Answers answer(Workbench& workbench, const Request& request) {
    auto answers = answersWithoutVerdicts(workbench, request, workbench.correlation(request));
    answers.verdicts = workbench.verdicts().decide(request, &answers.outliers);
    return answers;
}

Answers answerSoon(Workbench& workbench, const Request& request) {
    if (workbench.hasOutagesAtHand(request) && workbench.telemetry().hasOdditiesAtHand(request)) {
        return answer(workbench, request);
    }
    auto answers = answersWithoutVerdicts(workbench, request, noCorrelation());
    answers.verdicts = workbench.verdicts().decideSoon(request);
    answers.lacksOutages = true;
    return answers;
}

Answers noAnswers() {
    const auto snapshot = std::make_shared<const Snapshot>();
    const auto log = std::make_shared<const Log>(Log{snapshot});
    const auto trials = std::make_shared<const blackholes::Trials>(blackholes::trialsOf(snapshot, {}));
    // Not the user's own faults: an error in that file must not keep the window from opening.
    const auto faults =
        std::make_shared<const catalog::Faults>(std::span<const std::pair<std::string, std::string>>());
    Answers answers{{snapshot},
                    {snapshot},
                    std::make_shared<nccl::Diagnosis>(nccl::diagnose(snapshot, {}, {})),
                    {},
                    std::make_shared<logs::Known>(logs::Known{log}),
                    {},
                    std::make_shared<const health::Signs>(health::Signs{log, faults}),
                    std::make_shared<blackholes::Holes>(blackholes::Holes{trials}),
                    noCorrelation()};
    const auto service = std::make_shared<const verdicts::ServiceRecord>(
        verdicts::ServiceInputs{{}, answers.signs, answers.holes, answers.correlation});
    answers.verdicts = verdicts::decide({.service = service,
                                         .tests = std::make_shared<const verdicts::TestsHad>(),
                                         .outliers = answers.outliers,
                                         .nccl = answers.nccl,
                                         .notes = std::make_shared<std::vector<Note>>()},
                                        {});
    return answers;
}

nccl::GemmLookup gemmLookup(const outliers::Result& result) {
    return [tests = result.tests](NodeId node) {
        std::optional<bool> low;
        for (const auto& test : tests) {
            const auto& fleet = *test->fleet;
            for (std::size_t at = 0; fleet.metric.name == gemmTest && at < fleet.subjects.size(); ++at) {
                if (const auto& subject = fleet.subjects[at]; subject.ref == Ref(node) && subject.value) {
                    // A peer flag alone may be chance, and would send the engineer after the wrong part.
                    const double line = test->thresholds.warn.value_or(
                        fleet.summary ? fleet.summary->median * 0.98 : HUGE_VAL);
                    low = low.value_or(false) ||
                          (test->grades[at].category != outliers::Category::healthy && *subject.value < line);
                }
            }
        }
        return low;
    };
}

std::vector<std::pair<Tone, std::string>> badgesOf(const Answers& answers, Ref subject) {
    std::vector<std::pair<Tone, std::string>> badges;
    if (subject.kind != Ref::Kind::group) {
        if (const auto tone = standingOf(answers, idAt<NodeId>(subject.id)).tone; tone != Tone::good) {
            badges.emplace_back(tone, "");
        }
        return badges;
    }
    std::map<Tone, std::size_t> counts;
    for (const auto node : answers.snapshot().topology().group(idAt<GroupId>(subject.id)).nodes) {
        ++counts[standingOf(answers, node).tone];
    }
    for (const auto tone : {Tone::warning, Tone::bad}) {
        if (counts[tone] > 0) {
            badges.emplace_back(tone, std::to_string(counts[tone]));
        }
    }
    if (const auto own = answers.outliers.categoryOf(subject); own && own != outliers::Category::healthy) {
        badges.emplace_back(termOf(*own).tone, "NCCL");
    }
    return badges;
}

Inspection inspect(const Answers& answers, Ref subject, std::string_view firstTest) {
    const auto& snapshot = answers.snapshot();
    const auto& topology = snapshot.topology();
    if (!subject) {
        Section lists;
        for (const auto action : {NodeAction::drain, NodeAction::retest, NodeAction::notTested}) {
            std::vector<Phrase> names;
            std::ranges::transform(
                answers.verdicts->with(action), std::back_inserter(names),
                [&](const verdicts::Verdict* verdict) { return answers.verdicts->hostOf(*verdict); });
            if (!names.empty()) {
                lists.blocks.emplace_back(Remark{termOf(action).tone, std::string(termOf(action).label) +
                                                                          ": " + listed(names, 24)});
            }
        }
        if (lists.blocks.empty()) {
            lists.blocks.emplace_back(verdicts::conclusionOf(*answers.verdicts));
        }
        const Section hint{
            "Evidence",
            {Remark{Tone::plain,
                    "Click a node anywhere to see its verdict, its timeline and its source lines."}}};
        return {"All nodes", sizeOf(snapshot), std::nullopt, {std::move(lists), hint}};
    }
    Inspection inspection{.name = snapshot.name(subject),
                          .sections = outliers::inspect(answers.outliers, subject, firstTest)};
    addNccl(answers, subject, inspection.sections);
    if (!answers.lacksOutages) {
        std::ranges::move(failures::inspect(answers.correlation->reliability, subject),
                          std::back_inserter(inspection.sections));
        std::ranges::move(correlation::inspect(*answers.correlation, subject),
                          std::back_inserter(inspection.sections));
    }
    if (const auto category = answers.outliers.categoryOf(subject)) {
        inspection.status = termOf(*category);
    }
    if (subject.kind == Ref::Kind::node) {
        const auto node = idAt<NodeId>(subject.id);
        inspection.name = snapshot.host(node);
        auto& sections = inspection.sections;
        const auto& verdict = answers.verdicts->of(node);
        sections.insert(sections.begin(), verdicts::inspect(*answers.verdicts, verdict));
        if (auto history = verdicts::historyFacts(verdict); !history.items.empty()) {
            auto title = std::exchange(history.title, "");
            sections.insert(sections.begin() + 1, {std::move(title), {std::move(history)}});
        }
        for (const auto& more :
             {blackholes::inspect(*answers.holes, node), health::inspect(*answers.signs, node),
              logs::inspect(*answers.known, node)}) {
            sections.insert(sections.end(), more.begin(), more.end());
        }
        inspection.place = placeOfNode(topology, node);
        inspection.status = standingOf(answers, node);
        inspection.timeline = verdicts::timelineOf(*answers.verdicts, node);
    } else if (subject.kind == Ref::Kind::group) {
        const auto& group = topology.group(idAt<GroupId>(subject.id));
        inspection.place = topology.levels()[group.level] + " of " + counted(group.nodes.size(), "node");
        inspection.sections.push_back(membersOf(answers, group.nodes));
    } else if (subject.kind == Ref::Kind::run) {
        const auto& run = snapshot.run(idAt<RunId>(subject.id));
        inspection.name = std::string(snapshot.source(run.evidence.source).name());
        inspection.place = "NCCL run of " + counted(run.ranks, "rank");
        inspection.sections.push_back(membersOf(answers, run.nodes()));
    }
    return inspection;
}

Inspection inspect(const Answers& answers, const failures::OutageIndexes& marked) {
    constexpr std::size_t mostDetailed = 5;
    const auto& outages = answers.correlation->outages();
    const auto& first = outages.all[marked.at(0)];
    Inspection inspection{counted(marked.size(), "outage"), "from " + displayTime(first.start)};
    if (marked.size() == 1) {
        inspection = {answers.snapshot().host(first.node),
                      placeOfNode(answers.snapshot().topology(), first.node), termOf(first.kind)};
    }
    Section shared{"Part of"};
    for (const auto& incident : answers.correlation->incidents) {
        if (shared.blocks.size() < mostDetailed && std::ranges::any_of(incident.outages, [&](auto at) {
                return std::ranges::binary_search(marked, at);
            })) {
            shared.blocks.emplace_back(Remark{correlation::termOf(incident.kind).tone,
                                              correlation::sentenceOf(*answers.correlation, incident)});
        }
    }
    if (!shared.blocks.empty()) {
        inspection.sections.push_back(std::move(shared));
    }
    for (const auto at : std::span(marked).first(std::min(marked.size(), mostDetailed))) {
        auto& section = inspection.sections.emplace_back(failures::inspect(outages, outages.all[at]));
        if (marked.size() > 1) {
            section.title = fmt::format("{}, {}", answers.snapshot().name(outages.all[at].node),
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
