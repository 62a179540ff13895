#include "core/base/ranges.h"
#include "core/cluster/dcgm_tests.h"
#include "core/features/verdicts/service_record.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline::verdicts {
namespace {

/// `isCutShort` says that a run of it announced more nodes than gave a result.
void markLacking(TestsHad::Test& test, const NodeKinds& kinds, bool isCutShort) {
    for (const auto& kind : kinds.all) {
        const auto having = countIf(kind.nodes, [&](NodeId node) { return test.had[indexOf(node)]; });
        // Running a test on a few suspects does not leave all the rest untested.
        if (having >= 2 && having * (isCutShort ? 4 : 2) >= kind.nodes.size()) {
            std::ranges::for_each(
                kind.nodes, [&](NodeId node) { test.lacked[indexOf(node)] = !test.had[indexOf(node)]; });
        }
    }
}

/// When the file with most of the results that count was made, if it is incomplete.
std::optional<When> lastRunIfCutShort(const outliers::Fleet& fleet) {
    std::map<SourceId, std::vector<const outliers::Subject*>> bySource;
    for (const auto& subject : fleet.subjects) {
        if (fleet.snapshot->source(subject.evidence.source).status == SourceStatus::partial) {
            bySource[subject.evidence.source].push_back(&subject);
        }
    }
    const auto most = std::ranges::find_if(
        bySource, [&](const auto& entry) { return entry.second.size() * 2 > fleet.subjects.size(); });
    return most == bySource.end()
               ? std::nullopt
               : std::optional(whenOf(*fleet.snapshot, most->second[0]->time, most->second[0]->evidence));
}

/// A node that the run which was `cut` short waited for in vain is not vouched for by an older one.
void markHaving(std::vector<bool>& had, const outliers::Fleet& fleet, const std::optional<When>& cut) {
    for (const auto& subject : fleet.subjects) {
        if (!cut || !isInLaterFile(*cut, whenOf(*fleet.snapshot, subject.time, subject.evidence))) {
            had[subject.ref.id] = true;
        }
    }
}

/// The tools that are tests. One that only ever fails, as a command of the collector's does, is none that
/// other nodes could lack. ibstat and ibstatus are one test.
std::map<std::string_view, std::string_view> titlesOfTools(std::span<const CheckResult> checks) {
    std::map<std::string_view, std::string_view> titles;
    for (const auto& result : checks) {
        if (result.outcome == CheckResult::Outcome::passed || result.check == portInventory ||
            result.check == gpuInventory || result.tool == dcgmTool || result.tool == "gpu-burn" ||
            result.tool == "dcgm-exporter") {
            titles.try_emplace(result.tool, result.tool == kubernetesTool
                                                ? std::string_view("Kubernetes's checks")
                                                : result.tool);
        }
    }
    if (titles.contains("ibstat")) {
        titles["ibstatus"] = "ibstat";
    }
    return titles;
}

} // namespace

TestsHad testsHad(const findings::ContextPtr& context,
                  const std::shared_ptr<const outliers::Fleets>& fleets) {
    const std::vector<bool> none(context->snapshot().nodeCount());
    TestsHad all{.hadAny = none, .lacksAny = none};
    std::map<std::string, std::size_t, std::less<>> places;
    std::set<std::string> cutShort;
    const auto nodesOf = [&](std::string_view title, bool isNccl = false) -> std::vector<bool>& {
        const auto [place, added] = places.try_emplace(std::string(title), all.tests.size());
        return (added ? all.tests.emplace_back(TestsHad::Test{place->first, isNccl, none, none})
                      : all.tests[place->second])
            .had;
    };
    for (const auto& fleet : *fleets) {
        // Having a ClusterUUID is not having been tested.
        if (!fleet->runClass && fleet->metric.name != fabricTest) {
            const auto cut = lastRunIfCutShort(*fleet);
            markHaving(nodesOf(fleet->testName()), *fleet, cut);
            if (cut) {
                cutShort.insert(fleet->testName());
            }
        }
    }
    for (const auto& run : context->snapshot().records().ncclRuns) {
        if (run.ranks != 1 && context->times.has(run.time)) {
            auto& had = nodesOf("NCCL", true);
            std::ranges::for_each(run.devices, [&](const auto& device) { had[indexOf(device.node)] = true; });
        }
    }
    const auto titles = titlesOfTools(context->signs().checks);
    for (const auto& result : context->signs().checks) {
        // NHC and the health script mostly log only failures, which show nothing of the nodes that have none.
        const bool logsFailures = result.tool == "nhc" || result.tool == healthScriptName;
        const bool testsNothing =
            result.check == gpuIdentity || (result.check == portInventory && result.value == 0 &&
                                            result.outcome == CheckResult::Outcome::passed);
        if (!testsNothing && result.node != noNode && context->times.has(result.time) &&
            titles.contains(result.tool) &&
            (result.outcome == CheckResult::Outcome::passed ||
             (!logsFailures && result.outcome != CheckResult::Outcome::noted))) {
            nodesOf(titles.at(result.tool))[indexOf(result.node)] = true;
        }
    }
    for (auto& test : all.tests) {
        markLacking(test, context->signs().kinds, cutShort.contains(test.title));
        for (std::size_t node = 0; node < none.size(); ++node) {
            all.hadAny[node] = all.hadAny[node] || (test.had[node] && !test.isNccl);
            all.lacksAny[node] = all.lacksAny[node] || test.lacked[node];
        }
    }
    return all;
}

} // namespace faultline::verdicts
