#include "core/analysis/verdicts/grounds.h"

#include <algorithm>

namespace faultline::verdicts {
namespace {

void markLacking(TestsHad::Test& test, const NodeKinds& kinds) {
    for (const auto& kind : kinds.all) {
        const auto having = static_cast<std::size_t>(
            std::ranges::count_if(kind.nodes, [&](NodeId node) { return test.had[indexOf(node)]; }));
        // Running a test on a few suspects does not leave all the rest untested.
        if (having >= 2 && having * 2 >= kind.nodes.size()) {
            std::ranges::for_each(
                kind.nodes, [&](NodeId node) { test.lacked[indexOf(node)] = !test.had[indexOf(node)]; });
        }
    }
}

} // namespace

TestsHad testsHad(const ServiceRecord& service, const outliers::Fleets& fleets) {
    const std::vector<bool> none(service.snapshot().nodeCount());
    TestsHad all{.hadAny = none, .lacksAny = none};
    std::map<std::string, std::size_t, std::less<>> places;
    const auto nodesOf = [&](std::string_view title, bool isNccl = false) -> std::vector<bool>& {
        const auto [place, added] = places.try_emplace(std::string(title), all.tests.size());
        return (added ? all.tests.emplace_back(TestsHad::Test{place->first, isNccl, none, none})
                      : all.tests[place->second])
            .had;
    };
    for (const auto& fleet : fleets) {
        // Having a ClusterUUID is not having been tested.
        if (!fleet->runClass && fleet->metric.name != fabricTest) {
            auto& had = nodesOf(fleet->testName());
            std::ranges::for_each(fleet->subjects, [&](const auto& subject) { had[subject.ref.id] = true; });
        }
    }
    for (const auto& run : service.snapshot().records().ncclRuns) {
        if (run.ranks != 1 && service.times.has(run.time)) {
            auto& had = nodesOf("NCCL", true);
            std::ranges::for_each(run.devices, [&](const auto& device) { had[indexOf(device.node)] = true; });
        }
    }
    for (const auto& result : service.signs().checks) {
        // NHC and the health script mostly log only failures, which show nothing of the nodes that have none.
        const bool logsFailures = result.tool == "nhc" || result.tool == healthScriptName;
        if (result.node != noNode && service.times.has(result.time) &&
            (result.outcome == CheckResult::Outcome::passed ||
             (!logsFailures && result.outcome != CheckResult::Outcome::noted))) {
            nodesOf(result.tool)[indexOf(result.node)] = true;
        }
    }
    for (auto& test : all.tests) {
        markLacking(test, service.signs().kinds);
        for (std::size_t node = 0; node < none.size(); ++node) {
            all.hadAny[node] = all.hadAny[node] || (test.had[node] && !test.isNccl);
            all.lacksAny[node] = all.lacksAny[node] || test.lacked[node];
        }
    }
    return all;
}

} // namespace faultline::verdicts
