#include "core/features/nccl/repeats.h"

#include "core/base/ranges.h"
#include "core/cluster/when.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline::nccl {
namespace {

When whenOfRun(const Snapshot& snapshot, const JudgedRun* run) {
    return whenOf(snapshot, snapshot.run(run->id).time, snapshot.run(run->id).evidence);
}

/// Whether `later` is known to be later. Order within a file is ignored, or a flaky node could seem repaired.
bool ranAfter(const Snapshot& snapshot, const JudgedRun* later, const JudgedRun* earlier) {
    const auto one = whenOfRun(snapshot, later);
    const auto other = whenOfRun(snapshot, earlier);
    return overwrote(one, other) ||
           (one.time && other.time ? one.time > other.time : one.time && isInLaterFile(one, other));
}

Runs withoutOverwritten(const Snapshot& snapshot, const Runs& runs) {
    return filtered(runs, [&](const JudgedRun* run) {
        const auto when = whenOfRun(snapshot, run);
        return run->status == Status::wrong || !when.source->superseded ||
               std::ranges::none_of(
                   runs, [&](const JudgedRun* other) { return overwrote(whenOfRun(snapshot, other), when); });
    });
}

const JudgedRun* newestOf(const Snapshot& snapshot, const Runs& runs) {
    return std::ranges::max(runs, {}, [&](const JudgedRun* run) { return snapshot.run(run->id).time; });
}

/// One node's multi-node runs of one collective.
struct NodeRuns {
    Runs failedPairs;
    Runs passes;
};

/// Whether all the node's passes came after its failures, and it passed with a partner that it had failed
/// with. A pass with a new partner counts only if several pairs failed, and in an earlier round of tests.
bool wasRepaired(const Snapshot& snapshot, const NodeRuns& runs) {
    if (runs.failedPairs.empty() || runs.passes.empty()) {
        return false;
    }
    const auto* lastFailure = newestOf(snapshot, runs.failedPairs);
    if (!std::ranges::all_of(runs.passes,
                             [&](const JudgedRun* pass) { return ranAfter(snapshot, pass, lastFailure); })) {
        return false;
    }
    std::set<std::vector<NodeId>> pairs;
    std::ranges::for_each(runs.failedPairs, [&](const JudgedRun* run) { pairs.insert(run->nodes); });
    const auto failedAt = snapshot.run(lastFailure->id).time;
    return std::ranges::any_of(runs.passes, [&](const JudgedRun* pass) {
        return pairs.contains(pass->nodes) ||
               (pairs.size() > 1 &&
                (!failedAt || snapshot.run(pass->id).time > *failedAt + gapBetweenRounds));
    });
}

/// The failed pairs that a repair explains: one of their nodes was repaired, and the other has passed too.
std::set<const JudgedRun*> failuresBeforeRepairs(const Judgement& judgement) {
    std::map<std::pair<std::string_view, NodeId>, NodeRuns> byNode;
    for (const auto& run : judgement.runs) {
        const bool isFailedPair = run.fails() && run.status != Status::wrong && run.nodes.size() == 2;
        if (run.counts && run.nodes.size() > 1 && (isFailedPair || run.passes())) {
            for (const auto node : run.nodes) {
                auto& own = byNode[{judgement.classOf(run).collective, node}];
                (isFailedPair ? own.failedPairs : own.passes).push_back(&run);
            }
        }
    }
    std::set<const JudgedRun*> explained;
    for (const auto& entry : byNode) {
        const auto hasPassed = [&](NodeId node) {
            return !byNode.at({entry.first.first, node}).passes.empty();
        };
        if (wasRepaired(*judgement.snapshot, entry.second)) {
            std::ranges::copy_if(
                entry.second.failedPairs, std::inserter(explained, explained.end()),
                [&](const JudgedRun* run) { return std::ranges::all_of(run->nodes, hasPassed); });
        }
    }
    return explained;
}

} // namespace

Runs settleRepeats(const Judgement& judgement, Runs& contradicted) {
    const auto& snapshot = *judgement.snapshot;
    const auto beforeRepairs = failuresBeforeRepairs(judgement);
    using Placed = std::vector<std::pair<NodeId, GpuId>>;
    std::map<std::tuple<std::string_view, std::vector<NodeId>, Placed>, Runs> repeats;
    for (const auto& run : judgement.runs) {
        if (run.counts && !beforeRepairs.contains(&run)) {
            Placed devices;
            std::ranges::transform(snapshot.run(run.id).devices, std::back_inserter(devices),
                                   [](const auto& d) { return std::pair(d.node, d.gpu); });
            std::ranges::sort(devices);
            repeats[{judgement.classOf(run).collective, run.nodes, std::move(devices)}].push_back(&run);
        }
    }
    Runs settled;
    for (auto& [test, runs] : repeats) {
        const auto bytesOf = [&](const JudgedRun* run) { return judgement.classOf(*run).bytes; };
        runs = withoutOverwritten(snapshot, runs);
        const auto* newest = newestOf(snapshot, runs);
        std::erase_if(runs, [&](const JudgedRun* run) {
            return ranAfter(snapshot, newest, run) && run->status != Status::wrong;
        });
        const auto largest = bytesOf(std::ranges::max(runs, {}, bytesOf));
        std::erase_if(runs, [&](const JudgedRun* run) { return run->passes() && bytesOf(run) < largest; });
        if (std::ranges::any_of(runs, &JudgedRun::passes)) {
            std::erase_if(runs, [](const JudgedRun* run) { return run->status == Status::incomplete; });
            if (const auto slow = std::ranges::find(runs, Status::slow, &JudgedRun::status);
                slow != runs.end()) {
                contradicted.push_back(*slow);
                std::erase_if(runs, [](const JudgedRun* run) { return run->status != Status::wrong; });
            }
        }
        settled.insert(settled.end(), runs.begin(), runs.end());
    }
    std::ranges::sort(settled, {}, &JudgedRun::id);
    return settled;
}

} // namespace faultline::nccl
