#include "core/features/outliers/feature.h"

#include "core/base/ranges.h"
#include "core/base/shell.h"
#include "core/cluster/case_settings.h"
#include "core/features/extent.h"
#include "core/features/health/feature.h"
#include "core/features/outliers/digest.h"
#include "core/features/outliers/observe.h"
#include "core/features/outliers/present/sections.h"
#include "core/features/outliers/present/tables.h"
#include "core/features/outliers/settings.h"
#include "core/findings/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::outliers {
namespace {

Result gradeFleets(const std::shared_ptr<const Snapshot>& snapshot,
                   const std::shared_ptr<const Fleets>& fleets, const Settings& settings) {
    return gradeAll(snapshot, *fleets, settings);
}

Observed observeTests(const Request& request, const Context& context, findings::TestQuery& query) {
    const auto grades = gradesFor(request);
    Observed out{.inputs = {grades}};
    observeGrades(context, *grades, query, out);
    auto gemm = grades->tests;
    std::erase_if(gemm, [](const GradingPtr& test) { return test->fleet->metric.name != gemmTest; });
    if (!gemm.empty() &&
        std::ranges::all_of(gemm, [](const GradingPtr& test) { return test->thresholds.peersOnly(); })) {
        out.caveats.push_back(
            {{Tone::warning, "No baseline is chosen, so GEMM results are only compared with "
                             "each other, and one slow run drains no node."},
             page::outliers,
             {},
             gemm[0]->fleet->id});
    }
    return out;
}

Tone toneOfRun(const Grading& test, std::optional<double> value) {
    const auto past = [&](std::optional<double> line) { return line && test.fleet->isWorse(*value, *line); };
    if (!value) {
        return Tone::unknown;
    }
    if (test.fleet->isOutcome() ? *value != 0 : past(test.thresholds.ghr)) {
        return Tone::bad;
    }
    return past(test.thresholds.warn) ? Tone::warning : Tone::good;
}

void addRuns(const Request& request, NodeId node, std::vector<Moment>& moments) {
    const auto grades = gradesFor(request);
    for (const auto& test : grades->tests) {
        const auto& fleet = *test->fleet;
        const auto at = test->placeOf(node);
        for (const auto& run : at ? std::span(fleet.subjects[*at].runs) : std::span<const PastRun>()) {
            const auto* outcome = run.value == 0.0 ? "passed" : "failed";
            if (run.time) {
                const auto result =
                    !run.value ? "no result" : (fleet.isOutcome() ? outcome : fleet.quantity(*run.value));
                moments.push_back({Moment::Lane::tests,
                                   {*run.time, *run.time},
                                   toneOfRun(*test, run.value),
                                   fleet.title() + ": " + result,
                                   run.evidence});
            }
        }
    }
}

std::vector<Section> inspectGrades(const Request& request, const Inspected& inspected) {
    return inspect(*gradesFor(request), inspected.subject, inspected.test);
}

std::vector<Coverage> coverage(const Request& request) {
    Extent benchmarks(*request.snapshot);
    Extent thermal(*request.snapshot);
    for (const auto& series : request.snapshot->records().measurements) {
        if (series.metric.name != fabricTest) {
            auto& extent = series.metric.name == thermalTest ? thermal : benchmarks;
            std::ranges::for_each(series.readings,
                                  [&](const Reading& each) { extent.add(each.node, each.time); });
        }
    }
    const auto commandOf = [faults = health::signsFor(request)->faults](std::string_view test) {
        const std::array<Filling, 4> fillings = {{{"{hostlist}", "HOSTLIST"},
                                                  {"{count}", "COUNT"},
                                                  {"{gpus}", "GPUS"},
                                                  {"{output}", fmt::format("{}.out", test)}}};
        return fillTemplate(faults->test(test).command, fillings);
    };
    return {{{"benchmarks", "Benchmarks"}, benchmarks.text(), "Slow and missing GPUs", commandOf("gemm")},
            {{"thermal", "Thermal tests"},
             thermal.text(),
             "GPUs that overheat under load",
             commandOf("thermal")}};
}

/// Of hundreds of tests, each flags some nodes by chance, so those whose flags count come first.
std::vector<GradingPtr> gravestFirst(std::vector<GradingPtr> tests) {
    const auto gravity = mapped(tests, [](const GradingPtr& test) {
        return std::tuple(test->count(Category::ghr), countIf(test->grades, &Grade::standsOut),
                          test->flagged());
    });
    return mapped(sortedIndexes(tests.size(), std::greater(), [&](std::size_t at) { return gravity[at]; }),
                  [&](std::size_t at) { return tests[at]; });
}

/// A row for every test, and a section for only the gravest.
std::vector<Section> describeManyTests(const Result& result, std::size_t mostTold) {
    constexpr std::size_t mostRows = 100;
    auto ranked = result;
    ranked.tests = gravestFirst(result.tests);
    auto told = ranked;
    told.tests.resize(mostTold);
    auto sections = describe(told, Depth::report);
    for (auto& section : sections) {
        for (auto& block : section.blocks) {
            if (auto* table = std::get_if<Table>(&block)) {
                *table = table->cutTo(mostRows);
            }
        }
    }
    auto tests = testTable(ranked);
    tests.title = "Tests, worst first";
    sections[0].blocks = {std::move(tests)};
    if (ranked.tests[mostTold]->flagged() > 0) {
        sections[0].blocks.emplace_back(Remark{
            Tone::plain, fmt::format("Only the {} worst tests have a section of their own. The xlsx, JSON "
                                     "and CSV reports have every result of every test.",
                                     mostTold)});
    }
    return sections;
}

Chapter::Content outliersChapter(const Request& request) {
    constexpr std::size_t mostSheets = 20;
    constexpr std::size_t mostTold = 10;
    const auto result = *gradesFor(request);
    Chapter::Content chapter{
        .sections = result.tests.size() > mostTold ? describeManyTests(result, mostTold)
                                                   : describe(result, Depth::report),
        .terms = {{"GHR", "The worst grade of a result: a failed test, or one past the line at "
                          "which a node goes for repair. It is named for Azure's Guest "
                          "Health Report."},
                  {"z", "How many standard deviations a result lies from the mean of its "
                        "peers. Negative is worse."},
                  {"MAD", "The median absolute deviation: the usual distance of a result "
                          "from the median. A few bad nodes do not move it."},
                  {"Modified z", "The same as z, but from the median and the MAD."}}};
    if (std::ranges::any_of(result.tests,
                            [](const GradingPtr& test) { return test->fleet->metric.name == gemmTest; })) {
        chapter.terms.push_back({"GEMM", "Matrix multiplication, which measures the speed of each GPU."});
    }
    if (result.tests.size() > mostSheets) {
        chapter.tables.push_back(subjectTable(result));
        return chapter;
    }
    for (const auto& test : result.tests) {
        chapter.tables.emplace_back(subjectTable(test)).title = test->fleet->title();
    }
    return chapter;
}

Value::Record outliersData(const Request& request) {
    return {{"tests", toValue(*gradesFor(request))}};
}

constexpr std::array chapters = {
    Chapter{"outliers", "Outliers", page::outliers, outliersChapter, outliersData}};

} // namespace

std::shared_ptr<const Fleets> fleetsFor(const Request& request) {
    return request.cachedByScope<formFleets>(
        request.snapshot, request.scope,
        request.settings.only({&setting::subject, &setting::better, &setting::flagChance, &setting::sku,
                               &setting::skuDefinition}));
}

std::shared_ptr<const Result> gradesFor(const Request& request) {
    return request.cachedByScope<gradeFleets>(request.snapshot, fleetsFor(request), request.settings);
}

constinit const Feature feature{.settings = setting::ofOutliers,
                                .observeTests = observeTests,
                                .timeline = addRuns,
                                .inspect = inspectGrades,
                                .coverage = coverage,
                                .chapters = chapters,
                                .evidence = evidenceKinds};

} // namespace faultline::outliers
