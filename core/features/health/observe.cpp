// The tools that examine a node: nvidia-smi, dcgmi, gpu-burn, ibstat, NHC and the health script.
#include "core/features/health/observe.h"

#include "core/base/text.h"
#include "core/cluster/dcgm_tests.h"
#include "core/cluster/gpu_hardware.h"
#include "core/cluster/port_checks.h"
#include "core/features/health/check_signs.h"
#include "core/features/health/findings.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::health {
namespace {

using findings::Effect;
using findings::Observation;
using CheckOutcome = CheckResult::Outcome;

const catalog::Retest& testOfTool(const catalog::Faults& faults, std::string_view tool) {
    if (isAmdTool(tool) || tool == nvlinkStatusTool || tool == nvlinkErrorsTool) {
        return faults.test(isAmdTool(tool) ? "amd_listing" : "nvlink");
    }
    static const std::map<std::string_view, std::string_view> keys = {{"nvidia-smi", "listing"},
                                                                      {"dcgmi", "dcgm"},
                                                                      {"gpu-burn", "gpu_burn"},
                                                                      {"ibstat", "ibstat"},
                                                                      {"nvbandwidth", "nvbandwidth"},
                                                                      {"perftest", "perftest"},
                                                                      {"hpl", "hpl"},
                                                                      {"stream", "stream"},
                                                                      {"dcgm-exporter", "metrics"},
                                                                      {"nhc", "nhc"},
                                                                      {kubernetesTool, "nodes"}};
    const auto known = keys.find(listsPorts(tool) ? "ibstat" : tool);
    return faults.test(known == keys.end() ? "health" : known->second);
}

/// What one node's files count of its GPUs or ports, by file and moment.
using Inventories =
    std::map<std::tuple<NodeId, std::string_view, SourceId, std::optional<Time>>, std::uint32_t>;

Inventories inventoriesIn(std::span<const CheckResult> checks) {
    Inventories counts;
    for (const auto& result : checks) {
        if ((result.check == gpuInventory || result.check == portInventory) && result.value) {
            // Of two listings in one file, the pass is the fuller and the failure the shorter.
            counts.try_emplace({result.node, result.tool, result.evidence.source, result.time},
                               static_cast<std::uint32_t>(*result.value));
        }
    }
    return counts;
}

/// The highest level of the tests that a node passed, by file.
using DcgmLevels = std::map<std::pair<NodeId, SourceId>, int>;

DcgmLevels dcgmLevelsIn(std::span<const CheckResult> checks) {
    DcgmLevels levels;
    for (const auto& result : checks) {
        if (result.tool == dcgmTool && result.outcome == CheckOutcome::passed) {
            auto& level = levels[{result.node, result.evidence.source}];
            level = std::max(level, dcgmTestOf(result.check).level);
        }
    }
    return levels;
}

class CheckObserver {
public:
    CheckObserver(const Context& context, Observed& out)
        : context_(&context), signs_(&context.signs()), out_(&out),
          inventories_(inventoriesIn(signs_->checks)), dcgmLevels_(dcgmLevelsIn(signs_->checks)) {}

    void addPasses() {
        std::map<std::pair<NodeId, SourceId>, std::vector<const CheckResult*>> burns;
        for (const auto& result : signs_->checks) {
            if (result.node == noNode || !context_->times.has(result.time) || result.check == gpuIdentity) {
                continue;
            }
            tested_[{&signs_->kinds.of(result.node), result.tool}].insert(result.node);
            if (result.tool == "gpu-burn") {
                burns[{result.node, result.evidence.source}].push_back(&result);
            }
            // A GPU that is lost is simply not in the next test.
            const bool lacksGpus =
                result.tool == dcgmTool && result.value &&
                *result.value < static_cast<double>(context_->expectedGpus[indexOf(result.node)]);
            if (result.outcome == CheckOutcome::passed && !lacksGpus) {
                addPass(result);
            }
        }
        // gpu-burn judges each GPU, and may be told to burn just one.
        for (const auto& [run, results] : burns) {
            const auto expected = context_->expectedGpus[indexOf(run.first)];
            if (results.size() >= (expected > 0 ? expected : 2) &&
                std::ranges::all_of(
                    results, [](const CheckResult* each) { return each->outcome == CheckOutcome::passed; })) {
                addPass(*results.front()).subject = {run.first};
            }
        }
    }

    void addFailures() {
        std::vector<const Sign*> failures;
        std::map<Wording, std::set<NodeId>> failing;
        for (const auto& sign : signs_->all) {
            if (sign.kind == Sign::Kind::check && sign.node != noNode && context_->times.has(sign.time)) {
                failures.push_back(&sign);
                if (mayBeCommon(sign) && !sign.cleared) {
                    failing[wordingOf(sign)].insert(sign.node);
                }
            }
        }
        std::set<Wording> told;
        for (const auto* sign : failures) {
            const auto& result = signs_->checks[sign->at];
            auto& observation = addFailure(*sign);
            const auto tested = tested_.at({&signs_->kinds.of(sign->node), result.tool}).size();
            // NHC and the health script leave no trace on the nodes that pass.
            const auto like = observation.test->key == "nhc" || observation.test->key == "health"
                                  ? signs_->kinds.of(sign->node).nodes.size()
                                  : tested;
            if (const auto alike = mayBeCommon(*sign) ? failing.find(wordingOf(*sign)) : failing.end();
                alike != failing.end() && context_->isCommonCause(alike->second.size(), like) &&
                (alike->second.size() >= like || !showsBrokenPart(*sign))) {
                putDownToCommonCause(observation, result, alike->second.size(), like,
                                     told.insert(alike->first).second);
            }
        }
    }

private:
    using Wording = std::tuple<std::uint32_t, std::string_view, std::string>;

    static bool mayBeCommon(const Sign& sign) {
        return sign.fault->faultClass == catalog::FaultClass::failedTest ||
               sign.fault->faultClass == catalog::FaultClass::doubt;
    }

    /// Bad memory, wrong sums and a dead port are no doing of the check's, unless every like node shows them.
    bool showsBrokenPart(const Sign& sign) const {
        return sign.illness->key == "gpu_memory" || sign.illness->key == "infiniband" ||
               signs_->checks[sign.at].tool == "gpu-burn" || sign.fault->id == "wrong_results";
    }

    Wording wordingOf(const Sign& sign) const {
        static const RE2 number(R"(\d+)");
        auto words = signs_->checks[sign.at].check + " " + signs_->checks[sign.at].detail;
        RE2::GlobalReplace(&words, number, "0");
        return {signs_->kinds.ofNode[indexOf(sign.node)], signs_->checks[sign.at].tool, std::move(words)};
    }

    Observation observationOf(const CheckResult& result) const {
        const auto when = whenOf(context_->snapshot(), result.time, result.evidence);
        Observation observation{.subject = context_->gpus.subjectOf(result.node, result.part, when),
                                .when = when,
                                .test = &testOfTool(context_->faults(), result.tool)};
        const auto& test = observation.test->key;
        if (test == "dcgm") {
            observation.check = isOfWholeDcgmRun(result) ? "" : dcgmTestOf(result.check).key;
        } else if (test == "listing") {
            // Any sound listing answers one that failed as a whole.
            const bool isWhole = result.illness.empty() && result.outcome != CheckOutcome::passed;
            observation.check = isWhole ? "gpu_fault" : std::string_view(result.illness);
        } else if (test == "metrics") {
            // An Xid is the one that the kernel's log has too, and no later reading closes it.
            observation.check = result.fault.starts_with("xid-") ? std::string_view() : result.check;
        } else if ((test == "nhc" || test == "health" || test == "nvlink" || test == "amd_listing" ||
                    test == "nodes") &&
                   result.check != allChecks) {
            observation.check = result.check;
        }
        // A later listing must not pass by no longer showing the part that failed.
        if (const auto count =
                inventories_.find({result.node, result.tool, result.evidence.source, result.time});
            count != inventories_.end()) {
            observation.depth =
                result.outcome == CheckOutcome::passed && result.value && result.check == portInventory
                    ? static_cast<std::uint32_t>(*result.value)
                    : count->second +
                          (result.fault == "missing_port" || result.fault == "missing_gpu" ? 1 : 0);
        }
        return observation;
    }

    Observation& addPass(const CheckResult& result) {
        auto& pass = out_->observations.emplace_back(observationOf(result));
        pass.effect = Effect::passes;
        // A quick run of dcgmi puts no load on a GPU.
        const bool isDcgm = result.tool == dcgmTool;
        pass.whole = isDcgm ? dcgmTestOf(result.check).level > 1 : pass.check.empty();
        pass.dcgmLevel = isDcgm ? dcgmTestOf(result.check).level : 0;
        const auto level = isDcgm ? dcgmLevels_.at({result.node, result.evidence.source}) : 0;
        pass.account = [&result, level] {
            return findings::Account{level > 0 ? fmt::format("dcgmi diag -r {}", level) : result.tool,
                                     {result.evidence},
                                     page::health};
        };
        return pass;
    }

    Observation& addFailure(const Sign& sign) {
        const auto& result = signs_->checks[sign.at];
        auto& failure = out_->observations.emplace_back(observationOf(result));
        failure.fault = sign.fault;
        if (result.tool == "nhc" || result.tool == healthScriptName || result.tool == kubernetesTool ||
            (sign.fault->test != nullptr && sign.fault->test->key == "same")) {
            failure.retest = failure.test;
        }
        // Azure's checks run in a container, where the node's own nhc does not reach them.
        if (result.tool == "nhc" &&
            (result.fault.starts_with("nhc2") || contains(result.detail, "FaultCode"))) {
            failure.retest = &context_->faults().test("azure_nhc");
        }
        failure.account = [&result] {
            const auto part = result.part.isNode() ? "" : " of " + result.part.label();
            const bool named = result.tool == "nhc" || result.tool == healthScriptName;
            return findings::Account{
                fmt::format("{}{} says{}: {}", result.tool,
                            named && !result.check.empty() ? "'s " + result.check : "", part,
                            trim(result.detail).substr(0, trim(result.detail).find_last_not_of('.') + 1)),
                {result.evidence},
                page::health};
        };
        return failure;
    }

    void putDownToCommonCause(Observation& failure, const CheckResult& result, std::size_t failing,
                              std::size_t like, bool isFirst) {
        failure.retest = &failure.testToPass();
        failure.fault = &context_->faults().at("common_cause");
        failure.account = [own = failure.account, failing, like] {
            auto account = own();
            account.text += fmt::format(". It says the same on {} of {} like nodes", failing, like);
            return account;
        };
        if (isFirst) {
            out_->findings.push_back(
                {{Tone::bad,
                  fmt::format(
                      "{} fails in the same words on {} of {} like nodes, so look at the check and at "
                      "what they share, not at any one: {}",
                      result.tool, failing, like, shortened(result.detail, 160))},
                 page::health});
        }
    }

    const Context* context_;
    const Signs* signs_;
    Observed* out_;
    Inventories inventories_;
    DcgmLevels dcgmLevels_;
    std::map<std::pair<const NodeKinds::Kind*, std::string_view>, std::set<NodeId>> tested_;
};

/// The health script logs only failures, and runs before every job: a job that starts later without one is a
/// pass.
void addPassesBeforeJobs(const Context& context, const blackholes::Attempts& attempts, Observed& out) {
    std::map<std::pair<NodeId, std::string_view>, Time> lastFailures;
    for (const auto& result : context.signs().checks) {
        if (!result.action.empty() && result.time && result.node != noNode &&
            context.times.has(result.time)) {
            lastFailures[{result.node, result.check}] = *result.time;
        }
    }
    for (const auto& [key, time] : lastFailures) {
        const auto* next = attempts.nextOn(key.first, time + std::chrono::minutes(1));
        if (const auto* job = next != nullptr ? next->job : nullptr;
            job != nullptr && context.times.has(job->start)) {
            out.observations.push_back(
                {.subject = {key.first},
                 .effect = Effect::passes,
                 .when = {job->start},
                 .test = &context.faults().test("health"),
                 .check = key.second,
                 .account = [job] {
                     return findings::Account{
                         "the health script, before job " + job->id, {job->evidence}, page::health};
                 }});
        }
    }
}

void addFilesWithoutNodes(const Context& context, Observed& out) {
    const auto& signs = context.signs();
    for (const auto& found : findingsOf(signs, noNode)) {
        if (found.standing >= Finding::Standing::grave && context.times.has(found.last)) {
            const auto& first = *found.signs[0];
            out.findings.push_back(
                {{Tone::bad,
                  fmt::format("{} names no node, so no verdict rests on it, and it shows: {}. Name its node "
                              "with --host.",
                              context.snapshot().source(signs.evidenceOf(first).source).name(),
                              detailOf(signs, found))},
                 first.kind == Sign::Kind::line ? page::logs : page::health});
        }
    }
}

} // namespace

Observed observeChecks(const findings::ContextPtr& context, const blackholes::AttemptsPtr& attempts) {
    Observed out;
    CheckObserver observer(*context, out);
    observer.addPasses();
    observer.addFailures();
    addPassesBeforeJobs(*context, *attempts, out);
    addFilesWithoutNodes(*context, out);
    return out;
}

} // namespace faultline::health
