#include "core/features/outliers/digest.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/outliers/feature.h"
#include "core/features/outliers/present/figures.h"
#include "core/findings/pages.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::outliers {
namespace {

/// NCCL runs, listings of the fabric and counters of errors are graded too, but are other kinds of evidence.
bool isBenchmark(const Fleet& fleet) {
    return !fleet.runClass && !fleet.countsErrors() && fleet.metric.name != fabricTest;
}

bool hasBenchmarks(const Request& request) {
    return std::ranges::any_of(*fleetsFor(request), [](const auto& fleet) { return isBenchmark(*fleet); });
}

findings::Finding findingOnTest(const Grading& test) {
    const auto& fleet = *test.fleet;
    findings::Finding finding{
        {Tone::plain, fleet.title() + ": " + counted(fleet.subjects.size(), fleet.noun)},
        page::outliers,
        {},
        fleet.id};
    auto& text = finding.remark.text;
    const auto worst = std::ranges::find(fleet.subjects, Condition::measured, &Subject::condition);
    if (fleet.isOutcome()) {
        text += fmt::format(", of which {} did not pass", test.flagged());
    } else if (fleet.summary && worst != fleet.subjects.end()) {
        text += (fleet.summary->count == 1 ? ", at " : ", with a median of ") +
                fleet.quantity(fleet.summary->median);
        if (fleet.quantity(*worst->value) != fleet.quantity(fleet.summary->median)) {
            text += (fleet.sign > 0 ? ". The lowest is " : ". The highest is ") + worst->name + ", at " +
                    fleet.quantity(*worst->value);
            finding.focus = worst->ref;
        }
    }
    text += ".";
    return finding;
}

Digest digestOfBenchmarks(const Request& request) {
    constexpr std::size_t mostTests = 4;
    const auto grades = gradesFor(request);
    auto tests = filtered(grades->tests, [](const GradingPtr& test) { return isBenchmark(*test->fleet); });
    std::ranges::stable_sort(tests, std::greater(), [](const GradingPtr& test) {
        return std::pair(test->count(Category::ghr), test->flagged());
    });
    const auto measured = countIf(grades->byNode, [](auto category) { return category.has_value(); });
    const auto flagged =
        countIf(grades->byNode, [](auto category) { return category && category != Category::healthy; });
    Digest digest{
        {{Tone::plain,
          fmt::format("{} on {}, of which {} past a threshold.", counted(tests.size(), "test"),
                      counted(measured, "node"),
                      flagged == 0 ? "none is" : Value(flagged).text(0) + (flagged == 1 ? " is" : " are"))},
         page::outliers},
        {{countOf("Tests", tests.size()), countOf("Nodes measured", measured),
          countOf("Flagged", flagged, Tone::warning, "past a threshold")}}};
    for (const auto& test : firstOf(tests, mostTests)) {
        digest.findings.push_back(findingOnTest(*test));
    }
    if (!tests.empty()) {
        auto figure = rankedPlot(tests[0]);
        figure.title = tests[0]->fleet->title() + ", worst first";
        // The thresholds are dragged on the page of the test.
        if (auto* chart = std::get_if<Chart>(&figure.body)) {
            std::ranges::for_each(chart->guides, [](Guide& guide) { guide.handle.clear(); });
        }
        digest.figure = ifDrawn(std::move(figure));
    }
    return digest;
}

} // namespace

constinit const std::array<EvidenceKind, 1> evidenceKinds = {
    {{{"benchmarks", "Benchmarks"}, EvidenceKind::Role::tests, 20, hasBenchmarks, digestOfBenchmarks}}};

} // namespace faultline::outliers
