#include "core/inquiry/inspection.h"

#include "core/analysis/outliers/sections.h"
#include "core/model/text.h"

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

Section membersOf(const Answers& answers, std::span<const NodeId> nodes) {
    using outliers::Category;
    Section section{"Its nodes"};
    for (const auto category : {std::optional(Category::ghr), {Category::warning}, {}, {Category::healthy}}) {
        std::vector<NodeId> alike;
        std::ranges::copy_if(nodes, std::back_inserter(alike),
                             [&](NodeId node) { return answers.outliers.categoryOf(node) == category; });
        const auto term = category ? termOf(*category) : Term{"", "Not tested", Tone::unknown};
        if (!alike.empty()) {
            section.blocks.emplace_back(
                Remark{term.tone, std::string(term.label) + ": " + answers.snapshot().list(alike, 24)});
        }
    }
    return section;
}

} // namespace

std::string sizeOf(const Snapshot& snapshot) {
    const auto racks = snapshot.topology().racks().size();
    return counted(snapshot.nodeCount(), "node") + (racks > 0 ? " in " + counted(racks, "rack") : "");
}

Answers answer(Inquiry& inquiry, Question question) {
    auto outliers = inquiry.outliers(question);
    return {std::move(question), std::move(outliers)};
}

std::vector<std::pair<Tone, std::string>> badgesOf(const Answers& answers, Ref subject) {
    using outliers::Category;
    const auto own = answers.outliers.categoryOf(subject);
    std::vector<std::pair<Tone, std::string>> badges;
    if (subject.kind == Ref::Kind::group) {
        const auto& nodes = answers.snapshot().topology().group(idAt<GroupId>(subject.id)).nodes;
        for (const auto category : {Category::warning, Category::ghr}) {
            if (const auto count = std::ranges::count(
                    nodes, category, [&](NodeId node) { return answers.outliers.categoryOf(node); });
                count > 0) {
                badges.emplace_back(termOf(category).tone, std::to_string(count));
            }
        }
        if (own.value_or(Category::healthy) != Category::healthy) {
            badges.emplace_back(termOf(*own).tone, "NCCL");
        }
    } else if (own != Category::healthy) {
        badges.emplace_back(own ? termOf(*own).tone : Tone::unknown, "");
    }
    return badges;
}

Inspection inspect(const Answers& answers, Ref subject, std::string_view firstTest) {
    const auto& snapshot = answers.snapshot();
    const auto& topology = snapshot.topology();
    if (!subject) {
        Section summary{"", {}};
        for (auto& remark : outliers::headlines(answers.outliers)) {
            summary.blocks.emplace_back(std::move(remark));
        }
        const Section hint{"Evidence",
                           {Remark{Tone::plain, "Click a point, a row or a cell to see that node's GPUs, its "
                                                "earlier runs and its source lines."}}};
        return {"All tests", sizeOf(snapshot), std::nullopt, {std::move(summary), hint}};
    }
    Inspection inspection{.name = snapshot.name(subject),
                          .sections = outliers::inspect(answers.outliers, subject, firstTest)};
    if (const auto category = answers.outliers.categoryOf(subject)) {
        inspection.status = termOf(*category);
    }
    if (subject.kind == Ref::Kind::node) {
        const auto node = idAt<NodeId>(subject.id);
        inspection.name = snapshot.host(node);
        inspection.place = placeOfNode(topology, node);
        if (!ScopeFilter(answers.question.scope, snapshot).has(node)) {
            inspection.status = {"outside", "Outside the selection", Tone::unknown};
        }
        inspection.status = inspection.status.value_or(Term{"not_tested", "Not tested", Tone::unknown});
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

} // namespace faultline
