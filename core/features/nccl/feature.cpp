#include "core/features/nccl/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/bisect/feature.h"
#include "core/features/extent.h"
#include "core/features/fabric/feature.h"
#include "core/features/nccl/digest.h"
#include "core/features/nccl/observe.h"
#include "core/features/nccl/settings.h"
#include "core/features/outliers/feature.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace faultline::nccl {
namespace {

/// Null if there was only one round of runs.
DiagnosisPtr diagnoseBeforeLastRound(const DiagnosisPtr& present, std::optional<Time> since,
                                     const Settings& settings) {
    std::set<Time> times;
    std::optional<Time> lastFailure;
    bool failedUndated = false;
    for (const auto& run : present->judgement.runs) {
        if (const auto time = present->snapshot().run(run.id).time) {
            times.insert(*time);
            lastFailure = run.fails() ? std::max(lastFailure, time) : lastFailure;
        } else {
            failedUndated = failedUndated || run.fails();
        }
    }
    if (failedUndated ? times.empty() : !lastFailure || times.size() < 2) {
        return nullptr;
    }
    auto until = *times.rbegin();
    for (auto time = times.rbegin(); time != times.rend() && until - *time <= gapBetweenRounds; ++time) {
        until = *time;
    }
    // A repair may follow within the hour, and then all the runs are of one round.
    const Scope before{since, until == *times.begin() && lastFailure ? *lastFailure : until - Duration(1)};
    return std::make_shared<const Diagnosis>(diagnose(present->judgement.snapshot, before, settings));
}

std::string recordOf(const Diagnosis& diagnosis, NodeId node) {
    const auto& own = diagnosis.runsOfNode[indexOf(node)];
    const auto count = [&](bool (JudgedRun::*holds)() const) {
        return static_cast<std::size_t>(std::ranges::count_if(
            own, [&](std::size_t at) { return (diagnosis.judgement.runs[at].*holds)(); }));
    };
    const auto passed = count(&JudgedRun::passes);
    const auto failed = count(&JudgedRun::fails);
    if (failed > 0) {
        return fmt::format("passed {} of {}, and is not blamed for the rest", passed,
                           counted(passed + failed, "NCCL run"));
    }
    if (passed > 0) {
        return "passed " + counted(passed, "NCCL run");
    }
    return own.empty()
               ? ""
               : fmt::format("was in {} with nothing to compare with", counted(own.size(), "NCCL run"));
}

Observed observeRuns(const Request& request, const Context& context, findings::TestQuery& query) {
    const auto diagnosis = diagnosisFor(request);
    const Results results{diagnosis,
                          *request.cachedByScope<diagnoseBeforeLastRound>(diagnosis, request.scope.since,
                                                                          judgingSettings(request.settings)),
                          bisect::bisectionsFor(request), outliers::fleetsFor(request),
                          fabric::diagnosisFor(request)->explained};
    Observed out{.recordIsTest = true, .inputs = {results.earlier, results.bisections}};
    out.showsHealth = [diagnosis](NodeId node) {
        return std::ranges::any_of(diagnosis->runsOfNode[indexOf(node)],
                                   [&](std::size_t at) { return diagnosis->judgement.runs[at].passes(); });
    };
    out.record = [diagnosis](NodeId node) { return recordOf(*diagnosis, node); };
    observeBlame(context, results, query, out);
    return out;
}

void addRuns(const Request& request, NodeId node, std::vector<Moment>& moments) {
    const auto diagnosis = diagnosisFor(request);
    const auto& runs = diagnosis->runsOfNode[indexOf(node)];
    for (const auto at : firstOf(runs, Moment::mostInLane)) {
        const auto& run = diagnosis->judgement.runs[at];
        if (const auto time = request.snapshot->run(run.id).time) {
            moments.push_back({Moment::Lane::tests,
                               {*time, *time},
                               termOf(run.status).tone,
                               "NCCL of " + request.snapshot->list(run.nodes, 2) + ": " +
                                   std::string(termOf(run.status).key),
                               run.evidence});
        }
    }
}

std::vector<Section> inspectRuns(const Request& request, const Inspected& inspected) {
    return inspect(*diagnosisFor(request), inspected.subject, gemmLookup(*outliers::gradesFor(request)));
}

std::vector<Coverage> coverage(const Request& request) {
    Extent extent(*request.snapshot);
    for (const auto& run : request.snapshot->records().ncclRuns) {
        extent.add(noNode, run.time);
        std::ranges::for_each(run.devices, [&](const auto& device) { extent.add(device.node); });
    }
    return {{{"nccl", "NCCL runs"},
             extent.text(),
             "Nodes and links that slow a rack",
             "srun -w RACK --ntasks-per-node=GPUS --mpi=pmix all_reduce_perf -b 1G -e 16G -f 2 -g 1 > "
             "nccl_RACK.out",
             "NCCL runs"}};
}

Chapter::Content ncclChapter(const Request& request) {
    const auto diagnosis = diagnosisFor(request);
    return {
        .sections = describe(diagnosis, gemmLookup(*outliers::gradesFor(request)), true),
        .tables = {runTable(diagnosis)},
        .terms = {{"NCCL",
                   "The library through which GPUs exchange data. Its tests measure the links between them."},
                  {"busbw", "The bandwidth that an NCCL test reached, in GB/s."}}};
}

Value::Record ncclData(const Request& request) {
    return {{"nccl", toValue(diagnosisFor(request), gemmLookup(*outliers::gradesFor(request)))}};
}

constexpr std::array chapters = {Chapter{"nccl", "NCCL diagnosis", page::nccl, ncclChapter, ncclData}};

} // namespace

Settings judgingSettings(const Settings& settings) {
    auto read = settings.startingWith("sku");
    read.merge(settings.startingWith("nccl."));
    read.merge(settings.startingWith("test.nccl"));
    return read;
}

DiagnosisPtr diagnosisFor(const Request& request) {
    return request.cachedByScope<diagnose>(request.snapshot, request.scope,
                                           judgingSettings(request.settings));
}

GemmLookup gemmLookup(const outliers::Result& result) {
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

constinit const Feature feature{.settings = setting::ofNccl,
                                .observeTests = observeRuns,
                                .timeline = addRuns,
                                .inspect = inspectRuns,
                                .coverage = coverage,
                                .chapters = chapters,
                                .evidence = evidenceKinds};

} // namespace faultline::nccl
