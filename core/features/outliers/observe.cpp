// Benchmarks and other tests with a result for each node.
#include "core/features/outliers/observe.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/wrong_results.h"
#include "core/features/outliers/chance.h"
#include "core/features/outliers/present/explain.h"
#include "core/features/outliers/shared_causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace faultline::outliers {
namespace {

/// What a result comes to, the gravest first.
enum class ResultKind : std::uint8_t { dead, failed, doubtful, unfinished, errors, passed };

bool isPast(const Grading& test, std::optional<double> value, std::optional<double> line) {
    return value && line && test.fleet->isWorse(*value, *line);
}

/// A retest that is as far from the peers again leaves no doubt.
bool isInDrainTierTwice(const Grading& test, std::size_t at) {
    const auto* before = runBefore(test.fleet->subjects[at]);
    const auto& lines = test.thresholds;
    return test.grades[at].tier == Tier::drain && before != nullptr && before->amongPeers &&
           standsOut(*test.fleet, lines, *test.fleet->subjects[at].value) &&
           standsOut(*test.fleet, lines, *before->amongPeers) &&
           isPast(test, before->amongPeers, test.valueAtModifiedZ(lines.drain));
}

ResultKind kindOfFailure(const Grading& test) {
    return failureCondemns(test.fleet->metric) ? ResultKind::failed : ResultKind::doubtful;
}

/// The keys, in faults.toml, of a metric's test and of the faults of its bad results.
struct FaultKeys {
    std::string_view test = "same";
    std::string_view failed = "bad_result";
    std::string_view doubtful = "bad_result_doubt";
};

FaultKeys faultKeysOf(const Metric& metric) {
    static const std::map<std::string_view, FaultKeys> known = {
        {gemmTest, {"gemm", "slow_gpu", "slow_gpu_doubt"}},
        {thermalTest, {"thermal", "thermal_test"}},
        {fabricTest, {"same", "nvlink_fabric"}},
        {"gpu-burn", {"gpu_burn"}}};
    const auto& name = metric.name;
    if (const auto found = known.find(name); found != known.end()) {
        return found->second;
    }
    if (tellsOfWrongResults(metric)) {
        return name.starts_with("gpu-burn") ? FaultKeys{"gpu_burn", "gpu_burn"}
                                            : FaultKeys{"same", wrongResults};
    }
    if (metric.kind == Metric::Kind::quantity && name.starts_with("nvbandwidth/")) {
        return {"same", "slow_copy", "slow_copy_doubt"};
    }
    return name.starts_with("ib_") && contains(name, "/") ? FaultKeys{"same", "slow_rdma", "slow_rdma_doubt"}
                                                          : FaultKeys();
}

ResultKind kindOfPresent(const Grading& test, std::size_t at, bool countsErrors) {
    const auto& subject = test.fleet->subjects[at];
    const auto& grade = test.grades[at];
    if (subject.condition == Condition::dead || subject.condition == Condition::failed) {
        return subject.condition == Condition::dead ? ResultKind::dead : kindOfFailure(test);
    }
    if (grade.category == Category::ghr) {
        return ResultKind::failed;
    }
    if (subject.condition == Condition::notMeasured ||
        (test.fleet->noun == "node" && subject.gpus.size() < test.thresholds.gpusPerNode)) {
        return ResultKind::unfinished;
    }
    if (grade.standsOut && !countsErrors) {
        return isInDrainTierTwice(test, at) ? ResultKind::failed : ResultKind::doubtful;
    }
    if (isPast(test, subject.value, test.thresholds.warn)) {
        return ResultKind::doubtful;
    }
    return grade.standsOut ? ResultKind::errors : ResultKind::passed;
}

ResultKind kindOfRun(const Grading& test, const PastRun& run, bool countsErrors) {
    const auto& fleet = *test.fleet;
    if (fleet.isOutcome() && run.value) {
        return *run.value != 0 ? kindOfFailure(test) : ResultKind::passed;
    }
    if (run.value == 0.0 && fleet.zeroIsDead()) {
        return ResultKind::dead;
    }
    if (isPast(test, run.value, test.thresholds.ghr)) {
        return ResultKind::failed;
    }
    if (isPast(test, run.value, test.thresholds.warn) ||
        (!countsErrors && run.amongPeers && standsOut(fleet, test.thresholds, *run.amongPeers))) {
        return ResultKind::doubtful;
    }
    return run.whole ? ResultKind::passed : ResultKind::unfinished;
}

std::string figureOf(const Fleet& fleet, double value, GpuId gpu) {
    return fmt::format("{} {}{}", fleet.title(), fleet.quantity(value),
                       gpu == GpuId::none ? "" : " on GPU " + fleet.snapshot->gpu(gpu).label());
}

findings::Account accountOfPresent(const Grading& test, std::size_t at) {
    const auto& fleet = *test.fleet;
    const auto& subject = fleet.subjects[at];
    const auto* hidden = runPastGhr(fleet, test.thresholds, subject);
    const bool allLow = allGpusLow(test, at);
    auto text = fleet.title();
    auto reasons = reasonsFor(test, at);
    double distance = 0;
    if (subject.condition == Condition::measured && fleet.summary && !fleet.isOutcome()) {
        const double median = fleet.summary->median;
        text = figureOf(fleet, *subject.value, allLow ? GpuId::none : subject.gpu);
        if (median != 0 && fleet.summary->count > 1) {
            distance = std::abs((*subject.value / median) - 1) * 100;
            text += fmt::format(", {}% {} the median", formatNumber(distance, 1),
                                *subject.value < median ? "below" : "above");
        }
        if (test.grades[at].category == Category::healthy) {
            reasons = {"further from its peers than chance explains"};
        }
        if (test.grades[at].standsOut &&
            (isInDrainTierTwice(test, at) || !standsOut(fleet, test.thresholds, *subject.value))) {
            reasons.emplace_back("it stood out in its previous run too");
        }
    }
    return {.text = text + ": " + join(reasons, "; "),
            .evidence = {hidden != nullptr ? hidden->evidence : subject.evidence},
            .page = page::outliers,
            .test = fleet.id,
            .gpu = allLow ? Gpu() : fleet.snapshot->gpu(hidden != nullptr ? hidden->gpu : subject.gpu),
            .distance = distance};
}

findings::Account accountOfRun(const Grading& test, const PastRun& run) {
    const auto& fleet = *test.fleet;
    const auto* outcome = !run.value ? " gave no result" : (*run.value == 0 ? " passed" : " failed");
    return {.text = run.value && !fleet.isOutcome() ? figureOf(fleet, *run.value, run.gpu)
                                                    : fleet.title() + outcome,
            .evidence = {run.evidence},
            .page = page::outliers,
            .test = fleet.id,
            .gpu = fleet.snapshot->gpu(run.gpu)};
}

class TestObserver {
public:
    TestObserver(const Context& context, const Grading& test, Observed& out)
        : context_(&context), test_(&test), fleet_(test.fleet.get()), out_(&out),
          countsErrors_(fleet_->countsErrors()), isGemm_(fleet_->metric.name == gemmTest),
          check_(fleet_->runClass ? fleet_->id : fleet_->metric.name) {
        const auto& faults = context.faults();
        const auto keys = faultKeysOf(fleet_->metric);
        retest_ = &faults.test(keys.test);
        faults_ = {&faults.at("missing_gpu"), &faults.at(keys.failed), &faults.at(keys.doubtful),
                   &faults.at("unfinished_test"), &faults.at("error_count")};
        slowNode_ = {&faults.at("slow_node"), &faults.at("slow_node_doubt")};
        common_ = &faults.at("common_cause");
    }

    void addFailures(std::vector<bool>& failed) {
        std::optional<SharedCauses> shared;
        for (std::size_t at = 0; at < fleet_->subjects.size(); ++at) {
            const auto& subject = fleet_->subjects[at];
            if (subject.ref.kind != Ref::Kind::node) {
                continue;
            }
            const auto before = out_->observations.size();
            for (const auto& run :
                 subject.runs.size() > 1 ? std::span(subject.runs) : std::span<const PastRun>()) {
                // A run of only some GPUs is no unfinished one: a table may give each GPU a time of its own.
                if (const auto kind =
                        run.superseded ? kindOfRun(*test_, run, countsErrors_) : ResultKind::passed;
                    kind < ResultKind::unfinished) {
                    addFailure(subject, run, kind).account = [test = test_, &run] {
                        return accountOfRun(*test, run);
                    };
                }
            }
            if (const auto kind = kindOfPresent(*test_, at, countsErrors_); kind != ResultKind::passed) {
                addPresent(at, kind, shared ? *shared : shared.emplace(*context_, *test_));
            }
            failed[subject.ref.id] = failed[subject.ref.id] || out_->observations.size() > before;
        }
        if (shared) {
            shared->tell(out_->findings);
        }
    }

    /// Of a subject with no fault now, its latest result is a pass even if its GPUs ran at different times.
    void addPasses(std::size_t at) {
        const auto& subject = fleet_->subjects[at];
        const bool passesNow = kindOfPresent(*test_, at, countsErrors_) == ResultKind::passed;
        bool told = false;
        for (const auto& run : subject.runs) {
            if (run.superseded ? kindOfRun(*test_, run, countsErrors_) == ResultKind::passed
                               : passesNow && run.whole) {
                addPass(subject, run).account = [test = test_, &run] { return accountOfRun(*test, run); };
                told = told || !run.superseded;
            }
        }
        if (passesNow && !told) {
            const PastRun present{subject.time, subject.value, subject.evidence, subject.gpu};
            addPass(subject, present).account = [test = test_, present] {
                return accountOfRun(*test, present);
            };
        }
    }

    bool closesOtherFaults() const { return retest_->key != "same" || fleet_->metric.name == fabricTest; }

private:
    /// The faults that stand for any test have titles that name none.
    std::string_view titleFor(const catalog::Fault& fault, const Subject& subject) {
        if (fault.id != FaultKeys().failed && fault.id != FaultKeys().doubtful) {
            return {};
        }
        const bool failed = fleet_->isOutcome() || subject.condition == Condition::failed;
        auto& title = titles_.at(failed ? 1 : 0);
        if (!title) {
            // "High perf" would read as praise.
            const auto* ifHigh = lower(fleet_->testName()).starts_with("perf") ? "Poor " : "High ";
            const auto* word = failed ? "Failed " : (fleet_->sign > 0 ? "Low " : ifHigh);
            title = std::make_shared<const std::string>(word + fleet_->testName());
            out_->inputs.push_back(title);
        }
        return *title;
    }

    findings::Observation& add(const Subject& subject, const PastRun& run, bool ofGpu) {
        const auto& snapshot = *fleet_->snapshot;
        const auto when = whenOf(snapshot, run.time, run.evidence);
        const auto node = idAt<NodeId>(subject.ref.id);
        auto& observation = out_->observations.emplace_back();
        observation.subject.node = node;
        if (ofGpu && run.gpu != GpuId::none) {
            const auto& gpu = snapshot.gpu(run.gpu);
            observation.subject =
                context_->gpus.subjectOf(node, Part::gpu(gpu.bus.empty() ? gpu.label() : gpu.bus), when);
            observation.subject.serial = gpu.serial.empty() ? observation.subject.serial : gpu.serial;
        }
        observation.when = when;
        observation.test = retest_;
        observation.check = check_;
        observation.depth = isGemm_ ? static_cast<std::uint32_t>(fleet_->metric.gpusPerNode) : 0;
        return observation;
    }

    findings::Observation& addFailure(const Subject& subject, const PastRun& run, ResultKind kind,
                                      bool ofGpu = true) {
        auto& failure = add(subject, run, ofGpu && (kind != ResultKind::unfinished || fleet_->noun == "GPU"));
        failure.fault = faults_.at(indexOf(kind));
        failure.title = titleFor(*failure.fault, subject);
        failure.retest = failure.fault->test->key == "same" || kind == ResultKind::dead ? retest_ : nullptr;
        return failure;
    }

    findings::Observation& addPass(const Subject& subject, const PastRun& run) {
        auto& pass = add(subject, run, fleet_->noun == "GPU");
        pass.effect = findings::Effect::passes;
        // gpu-burn's own verdict says whether it passed. Its speed is only compared.
        pass.whole = isGemm_ || fleet_->metric.name == thermalTest;
        if (isGemm_ && (pass.depth == 0 || !pass.subject.part.isNode())) {
            pass.depth = std::numeric_limits<std::uint32_t>::max();
        }
        // A GPU that is lost is simply not in the next test.
        pass.whole = pass.whole && (!isGemm_ || pass.depth >= context_->expectedGpus[subject.ref.id]);
        return pass;
    }

    void addPresent(std::size_t at, ResultKind kind, SharedCauses& shared) {
        const auto& subject = fleet_->subjects[at];
        const auto* hidden = runPastGhr(*fleet_, test_->thresholds, subject);
        const bool isLow = kind == ResultKind::failed || kind == ResultKind::doubtful;
        const bool shares = kind != ResultKind::dead && hidden == nullptr ? shared.explains(subject) : false;
        const bool wholeNode = isGemm_ && isLow && !shares && allGpusLow(*test_, at);
        auto& failure = addFailure(
            subject,
            hidden != nullptr ? *hidden : PastRun{subject.time, subject.value, subject.evidence, subject.gpu},
            kind, !shares && !wholeNode);
        // Undated runs count together, and an overrule covers only those that it could have seen.
        for (const auto& run :
             subject.runs.size() > 1 ? std::span(subject.runs) : std::span<const PastRun>()) {
            if (!run.superseded && kindOfRun(*test_, run, countsErrors_) < ResultKind::unfinished) {
                failure.when.imported =
                    std::max(failure.when.imported,
                             fleet_->snapshot->source(run.evidence.source).importedAt(run.evidence.line));
            }
        }
        if (!shares) {
            failure.fault = wholeNode ? slowNode_.at(kind == ResultKind::failed ? 0 : 1) : failure.fault;
            failure.account = [test = test_, at] { return accountOfPresent(*test, at); };
            return;
        }
        // Past the GHR line, it is to be tested again when the shared cause has been mended.
        const bool pastGhr = fleet_->metric.name == thermalTest || tellsOfWrongResults(fleet_->metric) ||
                             isPast(*test_, subject.value, test_->thresholds.ghr);
        failure.fault = pastGhr ? (isGemm_ ? slowNode_[1] : faults_[indexOf(ResultKind::doubtful)]) : common_;
        failure.title = titleFor(*failure.fault, subject);
        failure.retest = retest_;
        failure.account = [test = test_, at] {
            auto account = accountOfPresent(*test, at);
            account.text += ". Many like nodes are the same, so their shared cause comes first";
            return account;
        };
    }

    const Context* context_;
    const Grading* test_;
    const Fleet* fleet_;
    Observed* out_;
    bool countsErrors_;
    bool isGemm_;
    std::string_view check_;
    const catalog::Retest* retest_ = nullptr;
    /// By ResultKind.
    std::array<const catalog::Fault*, 5> faults_{};
    /// Failed, and doubtful.
    std::array<const catalog::Fault*, 2> slowNode_{};
    const catalog::Fault* common_ = nullptr;
    /// Of a poor result, and of a failure.
    std::array<std::shared_ptr<const std::string>, 2> titles_;
};

} // namespace

void observeGrades(const Context& context, const Result& grades, const findings::TestQuery& query,
                   Observed& out) {
    std::vector<std::pair<const Grading*, TestObserver>> observers;
    // By metric, since a node that has lost a GPU is in another fleet than after its repair.
    std::map<std::string_view, std::vector<bool>> failed;
    for (const auto& test : grades.tests) {
        // A run of many nodes condemns none of them: NCCL's blame does that.
        if (test->fleet->span == 1) {
            auto& nodes = failed.try_emplace(test->fleet->metric.name, query.awaitsPass.size()).first->second;
            observers.emplace_back(test.get(), TestObserver(context, *test, out)).second.addFailures(nodes);
        }
    }
    for (auto& [test, observer] : observers) {
        const auto& fleet = *test->fleet;
        const auto& failedHere = failed.at(fleet.metric.name);
        // Any result is a sign of life, and one is enough.
        const bool closesOthers =
            observer.closesOtherFaults() || test == observers[0].first || query.carriesFaults;
        for (std::size_t at = 0; at < fleet.subjects.size(); ++at) {
            const auto& subject = fleet.subjects[at];
            if (subject.ref.kind == Ref::Kind::node &&
                ((closesOthers && query.awaitsPass[subject.ref.id]) ||
                 (failedHere[subject.ref.id] && (subject.runs.size() > 1 || fleet.hasSiblings)))) {
                observer.addPasses(at);
            }
        }
    }
}

} // namespace faultline::outliers
