#include "core/workbench/bisections.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/nccl/feature.h"
#include "core/features/nccl/settings.h"
#include "core/features/outliers/feature.h"

#include <algorithm>

namespace faultline {
namespace {

/// A bisection takes every run of the case, whatever is selected.
nccl::DiagnosisPtr allRuns(Workbench& workbench, const Settings& settings) {
    return nccl::diagnosisFor(workbench.ask({}, settings));
}

double slowPercent(const Settings& settings) {
    return settings.number(setting::slowPercent);
}

void changeLast(Workbench& workbench, const std::function<void(bisect::Bisection&)>& change) {
    workbench.documents().change(bisect::bisectionsDocument, [&](const Value& stored) {
        auto all = stored.items();
        if (all.empty()) {
            fail("this case has no bisection: begin one with `faultline bisect CASE start --nodes HOSTLIST`");
        }
        auto bisection = bisect::bisectionFrom(all.back());
        change(bisection);
        all.back() = toValue(bisection);
        return Value(std::move(all));
    });
}

bool isNcclOutput(const std::string& printed) {
    return std::ranges::any_of(std::array{"busbw", "# nThread", "# Using devices", "Test NCCL failure",
                                          "Test CUDA failure", "Test HIP failure"},
                               [&](const char* mark) { return contains(printed, mark); });
}

/// Of the runs that came from this content: none, one that died, or only finished ones.
std::optional<bool> allRunsFinished(const Snapshot& snapshot, const Source* output) {
    std::optional<bool> finished;
    for (const auto& run : snapshot.records().ncclRuns) {
        if (output != nullptr && snapshot.source(run.evidence.source).hash == output->hash) {
            finished = finished.value_or(true) && run.finished;
        }
    }
    return finished;
}

bisect::Outcome outcomeOf(const Launched& test, const Source* output, bisect::Bisection& bisection,
                          const nccl::Judgement& judgement, double percent) {
    bisect::Outcome outcome{test.hosts, test.succeeded};
    const auto runs = bisect::matchRuns(bisection, judgement, percent);
    const auto isOurs = [&](const auto& run) {
        return output != nullptr && run.key.starts_with(output->hash) && run.hosts == test.hosts;
    };
    const auto run = std::ranges::find_if(runs, isOurs);
    if (run != runs.end() &&
        (!test.succeeded || std::ranges::count(bisection.outcomes, run->key, &bisect::Outcome::run) > 0)) {
        // The exit status overrules it, or it is word for word an earlier run: either way this is a mark.
        outcome.passed = test.succeeded && run->passed == true;
        if (!test.succeeded) {
            bisection.dismissed.insert(run->key);
        }
    } else if (run != runs.end() && run->passed) {
        outcome = run->outcome();
    } else if (run != runs.end()) {
        fail("the runs cannot be judged: none stands out, and no baseline covers their collective, size "
             "and GPUs. Give one that does, or --set test.{}.expected=GB/s",
             nccl::testIdOf(judgement.classOf(*judgement.find(run->id))));
    } else if (const auto finished = allRunsFinished(*judgement.snapshot, output); finished == false) {
        // A wrapper that ends in `| tee` exits with 0 although the run died.
        outcome.passed = false;
    } else if (test.succeeded && finished) {
        fail("the launcher was given {}, and printed a run of other nodes, of another collective or of fewer "
             "GPUs: see {} in the case",
             compressHostlist(test.hosts), output->path);
    }
    return outcome;
}

} // namespace

void startBisection(Workbench& workbench, const Settings& settings, bisect::Hosts nodes, bisect::Hosts good,
                    bisect::Strategy strategy) {
    auto bisection = bisect::Bisection::of(std::move(nodes), std::move(good), strategy);
    const auto request = workbench.ask({}, settings);
    const auto graded = *outliers::gradesFor(request);
    const auto gemmIsLow = nccl::gemmLookup(graded);
    std::ranges::copy_if(bisection.nodes, std::back_inserter(bisection.hinted), [&](const auto& host) {
        const auto node = request.snapshot->findNode(host);
        return node &&
               (graded.categoryOf(*node) == outliers::Category::ghr || gemmIsLow(*node).value_or(false));
    });
    bisect::begin(bisection, nccl::diagnosisFor(request)->judgement, slowPercent(settings));
    workbench.documents().change(bisect::bisectionsDocument, [&](const Value& stored) {
        auto all = stored.items();
        all.push_back(toValue(bisection));
        return Value(std::move(all));
    });
}

void resumeBisection(Workbench& workbench, const Settings& settings, bisect::Hosts nodes) {
    const auto wanted = bisect::Bisection::of(std::move(nodes), {}, bisect::Strategy::fast).nodes;
    workbench.documents().change(bisect::bisectionsDocument, [&](const Value& stored) {
        auto all = stored.items();
        const auto found = std::find_if(all.rbegin(), all.rend(), [&](const Value& each) {
            return bisect::bisectionFrom(each).nodes == wanted;
        });
        if (found == all.rend()) {
            fail("this case has no bisection of {}", compressHostlist(wanted));
        }
        std::rotate(found.base() - 1, found.base(), all.end());
        return Value(std::move(all));
    });
    changeBisection(workbench, settings);
}

void changeBisection(Workbench& workbench, const Settings& settings,
                     const std::function<void(bisect::Bisection&)>& change) {
    const auto diagnosis = allRuns(workbench, settings);
    changeLast(workbench, [&](bisect::Bisection& bisection) {
        bisect::catchUp(bisection, diagnosis->judgement, slowPercent(settings));
        if (change) {
            change(bisection);
        }
    });
}

void recordLaunches(Workbench& workbench, const Settings& settings, std::span<const Launched> tests) {
    std::vector<std::filesystem::path> outputs;
    for (const auto& test : tests) {
        if (isNcclOutput(readFile(test.output))) {
            outputs.push_back(test.output);
        }
    }
    Progress progress;
    const auto sources = outputs.empty() ? std::vector<Source>()
                                         : workbench.import(outputs, {}, progress, outputs[0].parent_path());
    const auto diagnosis = allRuns(workbench, settings);
    changeLast(workbench, [&](bisect::Bisection& bisection) {
        std::vector<bisect::Outcome> outcomes;
        for (const auto& test : tests) {
            const auto source = std::ranges::find(sources, test.output.filename().string(), &Source::path);
            outcomes.push_back(outcomeOf(test, source == sources.end() ? nullptr : &*source, bisection,
                                         diagnosis->judgement, slowPercent(settings)));
        }
        bisection.record(std::move(outcomes));
    });
}

} // namespace faultline
