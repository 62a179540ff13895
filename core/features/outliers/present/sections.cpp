#include "core/features/outliers/present/sections.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/outliers/present/explain.h"
#include "core/features/outliers/present/figures.h"
#include "core/features/outliers/present/tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::outliers {
namespace {

constexpr std::size_t testsToldInFull = 8;
constexpr std::size_t testsWithFigures = 20;

/// The nodes of each category as a hostlist to paste; other subjects one by one.
std::vector<Fact> categoryLists(const Grading& test) {
    const auto& fleet = *test.fleet;
    const auto joined = [&](const std::vector<std::string>& names) -> std::string {
        constexpr std::size_t longest = 800;
        const auto list = fleet.noun == "node" ? compressHostlist(names) : join(names, ", ");
        if (list.size() > longest) {
            return counted(names.size(), fleet.noun) + ", too many to name here";
        }
        return names.empty() ? "none" : list;
    };
    std::vector<Fact> facts;
    auto position = test.order.begin();
    for (const auto category : {Category::ghr, Category::warning, Category::healthy}) {
        std::vector<std::string> names;
        for (std::size_t left = test.count(category); left > 0; --left) {
            names.push_back(fleet.subjects[*position++].name.text());
        }
        facts.push_back({category == Category::ghr ? "GHR required" : std::string(termOf(category).label),
                         joined(names), termOf(category).tone});
    }
    const auto untested = mapped(fleet.untested, [&](Ref ref) { return fleet.snapshot->name(ref); });
    if (!untested.empty()) {
        facts.push_back({"Not tested", joined(untested), Tone::unknown});
    }
    return facts;
}

std::size_t rowsToShow(const Grading& test, Depth depth) {
    switch (depth) {
    case Depth::brief: return test.flagged() + (test.fleet->isOutcome() ? 0 : 3);
    case Depth::report:
        return std::clamp<std::size_t>(test.flagged(), test.fleet->isOutcome() ? 0 : 500, 2000);
    case Depth::everyRow: break;
    }
    return test.order.size();
}

Section describeTest(const GradingPtr& test, Depth depth, bool withFigures) {
    Section section{test->fleet->title(), {tallyOf(*test)}};
    auto& blocks = section.blocks;
    append(blocks, remarksOn(*test));
    blocks.emplace_back(Facts{"Fleet", statisticsOf(*test->fleet)});
    if (withFigures) {
        for (auto& figure : std::array{histogram(test), rankedPlot(test), rackMap(test)}) {
            if (figure.absence.empty()) {
                blocks.emplace_back(std::move(figure));
            }
        }
    }
    // A report may cut a table again, so there only the title counts the rows.
    const auto shortOf = [&, most = rowsToShow(*test, depth)](const Table& table) {
        return depth == Depth::report ? table.cutTo(most) : table.slice(0, most);
    };
    const auto rows = shortOf(subjectTable(test));
    blocks.emplace_back(rows);
    if (const auto hidden = test->order.size() - rows.rows;
        hidden > 0 && !test->fleet->isOutcome() && depth == Depth::brief) {
        blocks.emplace_back(
            Remark{Tone::plain, counted(hidden, "better row") + " not shown; --all lists them."});
    }
    blocks.emplace_back(shortOf(flaggedGpuTable(test)));
    if (depth == Depth::report) {
        blocks.emplace_back(Facts{"Categories", categoryLists(*test), Facts::Layout::list});
    }
    blocks.emplace_back(Facts{"Thresholds used", thresholdFacts(*test)});
    return section;
}

bool isAbout(const Subject& subject, Ref ref) {
    return subject.ref == ref || (ref.kind == Ref::Kind::node && subject.ref.kind == Ref::Kind::group &&
                                  std::ranges::binary_search(subject.members, idAt<NodeId>(ref.id)));
}

Table gpuTable(const Grading& test, const Subject& subject) {
    const auto& fleet = *test.fleet;
    std::vector<Value::List> rows;
    for (const auto& gpu : subject.gpus) {
        const auto past = [&](std::optional<double> line) {
            return line && fleet.isWorse(*gpu.value, *line);
        };
        Value note;
        if (!gpu.value) {
            note = Term{"not_measured", "not measured", Tone::warning};
        } else if (past(test.thresholds.ghr) || (subject.condition == Condition::dead && *gpu.value == 0)) {
            note = termOf(Category::ghr);
        } else if (past(test.thresholds.warn)) {
            note = termOf(Category::warning);
        } else if (gpu.value == subject.value) {
            note = Term{"worst", "worst"};
        }
        rows.push_back({shortened(fleet.snapshot->gpu(gpu.gpu).label(), 14), gpu.value, std::move(note)});
    }
    return tableOf(
        "",
        {{"gpu", "GPU"}, {"value", fleet.metric.unit.empty() ? "Value" : fleet.metric.unit}, {"note", ""}},
        std::move(rows), fleet.decimals());
}

Table runTable(const Fleet& fleet, const Subject& subject) {
    constexpr std::size_t mostRuns = 12;
    std::vector<Value::List> rows;
    for (auto run = subject.runs.rbegin(); run != subject.runs.rend() && rows.size() < mostRuns; ++run) {
        const auto when =
            run->time
                ? displayTime(*run->time)
                : fmt::format("{}:{}", shortened(fleet.snapshot->source(run->evidence.source).name(), 16),
                              run->evidence.line);
        rows.push_back({when, fleet.isOutcome() && run->value ? Value(*run->value == 0 ? "passed" : "failed")
                                                              : Value(run->value)});
    }
    const bool dated = subject.runs.back().time.has_value();
    const auto* rule = dated               ? "the newest counts"
                       : fleet.isOutcome() ? "any failure counts"
                                           : "their median counts";
    return tableOf(fmt::format("{}; {}", counted(subject.runs.size(), "run"), rule),
                   {{"run", "Run"}, {"value", fleet.metric.unit.empty() ? "Value" : fleet.metric.unit}},
                   std::move(rows), fleet.decimals());
}

Section inspectSubject(const Grading& test, std::size_t position, Ref asked) {
    const auto& fleet = *test.fleet;
    const auto& subject = fleet.subjects[position];
    const auto category = termOf(test.grades[position].category);
    Section section{fleet.runClass ? "NCCL " + fleet.runClass->collective : fleet.title()};
    if (subject.ref != asked) {
        section.title += ", its rack";
    } else if (fleet.noun == "GPU" && !subject.gpus.empty()) {
        section.title += ", GPU " + fleet.snapshot->gpu(subject.gpus[0].gpu).label();
    }
    auto headline = std::string(category.label);
    if (subject.value && !fleet.isOutcome()) {
        headline += ": " + fleet.quantity(*subject.value);
    }
    if (const auto deviation = test.deviation(subject.value);
        deviation && subject.condition != Condition::dead && std::abs(*deviation) >= 0.05) {
        headline += fmt::format(", {}% {} than expected", formatNumber(std::abs(*deviation), 1),
                                *deviation > 0 ? "worse" : "better");
    }
    section.blocks.emplace_back(Remark{category.tone, headline});
    for (const auto& reason : reasonsFor(test, position)) {
        section.blocks.emplace_back(Remark{Tone::plain, reason});
    }
    if (subject.rack && std::ranges::binary_search(lowRacks(test), *subject.rack)) {
        section.blocks.emplace_back(Remark{Tone::plain, "most of its rack is as bad"});
    }
    if (subject.gpus.size() > 1 && !fleet.isOutcome()) {
        section.blocks.emplace_back(gpuTable(test, subject));
    }
    if (subject.runs.size() > 1) {
        section.blocks.emplace_back(runTable(fleet, subject));
    }
    section.blocks.emplace_back(fleet.snapshot->quote(subject.evidence));
    return section;
}

} // namespace

std::vector<Remark> headlines(const Result& result) {
    std::array<std::vector<NodeId>, 3> nodes;
    for (std::size_t node = 0; node < result.byNode.size(); ++node) {
        if (const auto category = result.byNode[node]) {
            nodes.at(indexOf(*category)).push_back(idAt<NodeId>(node));
        }
    }
    std::vector<Remark> remarks;
    const auto tell = [&](Category category, std::string_view one, std::string_view many) {
        if (const auto& list = nodes.at(indexOf(category)); !list.empty()) {
            remarks.push_back({termOf(category).tone, fmt::format("{} {}: ", counted(list.size(), "node"),
                                                                  list.size() == 1 ? one : many) +
                                                          result.snapshot->list(list, 8) + "."});
        }
    };
    tell(Category::ghr, "calls for a Guest Health Report (GHR)", "call for a Guest Health Report (GHR)");
    tell(Category::warning, "has a warning", "have a warning");
    std::vector<Phrase> racks;
    for (std::size_t group = 0; group < result.byGroup.size(); ++group) {
        if (result.byGroup[group].value_or(Category::healthy) != Category::healthy) {
            racks.emplace_back(result.snapshot->topology().shortName(idAt<GroupId>(group)));
        }
    }
    if (!racks.empty()) {
        remarks.push_back(
            {Tone::warning, "NCCL flags " + Phrase(counted(racks.size(), "rack")) + ": " + listed(racks, 8) +
                                ". One bad node slows its whole rack, so this blames no node."});
    }
    if (!result.tests.empty() &&
        std::ranges::all_of(result.tests, [](const GradingPtr& test) { return test->flagged() == 0; })) {
        remarks.push_back({Tone::good, "No test flags anything."});
    }
    return remarks;
}

std::vector<Section> describe(const Result& result, Depth depth) {
    if (result.tests.empty()) {
        return {};
    }
    // A report already opens with the headlines of every analysis.
    const auto remarks = depth == Depth::report ? std::vector<Remark>() : headlines(result);
    std::vector<Section> sections{{"Outliers", {remarks.begin(), remarks.end()}}};
    sections[0].blocks.emplace_back(testTable(result));
    for (const auto& test : result.tests) {
        if (result.tests.size() <= testsToldInFull || test->flagged() > 0 || depth == Depth::everyRow) {
            sections.push_back(
                describeTest(test, depth, depth == Depth::report && sections.size() <= testsWithFigures));
        }
    }
    return sections;
}

std::vector<Section> inspect(const Result& result, Ref subject, std::string_view firstTest) {
    constexpr std::size_t mostSections = 12;
    struct Found {
        const Grading* test;
        std::size_t position;
    };
    std::vector<Found> found;
    std::vector<Phrase> missed;
    for (const auto& test : result.tests) {
        for (const auto position : test->order) {
            if (isAbout(test->fleet->subjects[position], subject)) {
                found.push_back({test.get(), position});
            }
        }
        if (std::ranges::count(test->fleet->untested, subject) > 0) {
            missed.emplace_back(test->fleet->title());
        }
    }
    std::ranges::stable_sort(found, {}, [&](const Found& each) {
        return std::pair(each.test->fleet->id != firstTest, each.test->grades[each.position].category);
    });
    auto sections = mapped(firstOf(found, mostSections), [&](const Found& each) {
        return inspectSubject(*each.test, each.position, subject);
    });
    if (found.size() > mostSections) {
        sections.push_back({"Other tests",
                            {Remark{Tone::plain, counted(found.size() - mostSections, "more result") +
                                                     ", none worse than these"}}});
    }
    if (!missed.empty()) {
        sections.push_back({"Not tested", {Remark{Tone::unknown, "No result in " + listed(missed)}}});
    }
    return sections;
}

} // namespace faultline::outliers
