#include "core/features/bisect/feature.h"

#include "core/base/ranges.h"
#include "core/features/bisect/settings.h"
#include "core/features/nccl/feature.h"
#include "core/features/nccl/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::bisect {
namespace {

Bisections statusesOf(const DocumentPtr& stored, const nccl::DiagnosisPtr& diagnosis,
                      const Settings& settings) {
    Bisections all;
    for (const auto& each : stored->items()) {
        auto bisection = bisectionFrom(each);
        if (&each == &stored->items().back()) {
            catchUp(bisection, diagnosis->judgement, settings.number(setting::slowPercent));
        }
        all.push_back(
            std::make_shared<Status>(statusOf(std::move(bisection), diagnosis->judgement, settings)));
    }
    return all;
}

/// One for each bisection that has the subject.
std::vector<const Status::Node*> entriesOf(const Bisections& bisections, Ref subject) {
    std::vector<const Status::Node*> entries;
    for (const auto& status : bisections) {
        if (const auto node = std::ranges::find(status->nodes, subject, &Status::Node::ref);
            node != status->nodes.end()) {
            entries.push_back(&*node);
        }
    }
    return entries;
}

/// Their faults are among NCCL's observations, since a bisection and the blame may rest on the same runs.
findings::Observed observePasses(const Request& request, const findings::Context& /*context*/,
                                 findings::TestQuery& /*query*/) {
    const auto all = bisectionsFor(request);
    return {.showsHealth =
                [all](NodeId node) {
                    return std::ranges::any_of(entriesOf(*all, node), [](const Status::Node* each) {
                        return each->standing.key == "good";
                    });
                },
            .record =
                [all](NodeId node) { return entriesOf(*all, node).empty() ? "" : "is good in a bisection"; }};
}

std::vector<Section> inspectStanding(const Request& request, const Inspected& inspected) {
    const auto all = bisectionsFor(request);
    std::vector<Section> sections;
    for (const auto* node : entriesOf(*all, inspected.subject)) {
        sections.push_back(
            {"Bisection",
             {Remark{node->standing.tone, std::string(node->standing.label) + ": " + node->reason}}});
    }
    return sections;
}

Chapter::Content bisectionChapter(const Request& request) {
    Chapter::Content chapter;
    for (const auto all = bisectionsFor(request); const auto& bisection : *all) {
        chapter.sections.push_back(describe(bisection, true));
    }
    return chapter;
}

Value::Record bisectionData(const Request& request) {
    Value::List bisections;
    for (const auto all = bisectionsFor(request); const auto& bisection : *all) {
        bisections.emplace_back(toValue(*bisection));
    }
    return {{"bisections", std::move(bisections)}};
}

constexpr std::array chapters = {
    Chapter{"bisection", "Bisections", page::bisection, bisectionChapter, bisectionData}};

} // namespace

std::shared_ptr<const Bisections> bisectionsFor(const Request& request) {
    const auto stored = request.document(bisectionsDocument);
    auto settings = nccl::judgingSettings(request.settings);
    settings.merge(request.settings.startingWith("bisect."));
    return request.cached<statusesOf>(
        stored, stored->items().empty() ? nullptr : nccl::diagnosisFor(request.within({})), settings);
}

std::vector<Remark> settledAmong(const Bisections& bisections, const Snapshot& snapshot,
                                 std::span<const NodeId> suspects) {
    std::vector<Remark> remarks;
    for (const auto& [key, tone] : {std::pair{"bad", Tone::bad}, {"good", Tone::good}}) {
        const auto settled = filtered(suspects, [&](NodeId node) {
            const auto entries = entriesOf(bisections, node);
            return !entries.empty() && entries.back()->standing.key == key;
        });
        if (!settled.empty()) {
            remarks.push_back(
                {tone, fmt::format("Of the unresolved suspects, a bisection has found {}: ", key) +
                           snapshot.list(settled) + "."});
        }
    }
    return remarks;
}

constinit const Feature feature{.settings = setting::ofBisect,
                                .observeTests = observePasses,
                                .inspect = inspectStanding,
                                .chapters = chapters};

} // namespace faultline::bisect
