#include "core/features/nccl/passes.h"

#include "core/base/ranges.h"

#include <algorithm>

namespace faultline::nccl {

std::string addressOf(const Gpu& gpu) {
    return gpu.bus.empty() ? gpu.label() : gpu.bus;
}

Passes::Passes(const Judgement& judgement, std::span<const JudgedRun* const> runs)
    : judgement_(&judgement), byNode_(judgement.snapshot->nodeCount()) {
    for (const auto* judged : runs) {
        // A run inside one node never touches the network.
        if (!judged->passes() || judged->nodes.size() < 2) {
            continue;
        }
        const auto& run = judgement.snapshot->run(judged->id);
        const auto& runClass = judgement.classOf(*judged);
        for (const auto& device : run.devices) {
            auto& proof = byNode_[indexOf(device.node)][{runClass.collective, runClass.gpusPerNode}];
            proof.latest = std::max(proof.latest, run.time.value_or(Time::max()));
            proof.largestBytes = std::max(proof.largestBytes, runClass.bytes);
            proof.gpus.insert(device.gpu);
        }
    }
    provenNodes_ =
        indexesWhere<NodeId>(byNode_.size(), [&](NodeId node) { return !byNode_[indexOf(node)].empty(); });
}

bool Passes::clears(NodeId node, const JudgedRun& failure) const {
    const auto& runClass = judgement_->classOf(failure);
    const auto failedAt = judgement_->snapshot->run(failure.id).time;
    return std::ranges::any_of(byNode_[indexOf(node)], [&](const auto& entry) {
        return entry.first.first == runClass.collective && entry.first.second >= runClass.gpusPerNode &&
               entry.second.largestBytes >= runClass.bytes / 16 &&
               (!failedAt || entry.second.latest >= *failedAt - std::chrono::days(1));
    });
}

bool Passes::passedLike(NodeId node, const JudgedRun& failure) const {
    return std::ranges::any_of(byNode_[indexOf(node)], [&](const auto& entry) {
        return entry.first.first == judgement_->classOf(failure).collective;
    });
}

std::set<std::string> Passes::unprovenGpus(NodeId node, const JudgedRun& failure, bool sameWidth) const {
    const auto& snapshot = *judgement_->snapshot;
    const auto& runClass = judgement_->classOf(failure);
    std::set<std::string> unproven;
    for (const auto& device : snapshot.run(failure.id).devices) {
        if (device.node == node) {
            unproven.insert(addressOf(snapshot.gpu(device.gpu)));
        }
    }
    for (const auto& [key, proof] : byNode_[indexOf(node)]) {
        if (key.first == runClass.collective && (!sameWidth || key.second == runClass.gpusPerNode)) {
            for (const auto gpu : proof.gpus) {
                unproven.erase(addressOf(snapshot.gpu(gpu)));
            }
        }
    }
    return unproven;
}

std::optional<NodeId> Passes::partnerFor(NodeId suspect, const JudgedRun& failure,
                                         const std::set<NodeId>& avoided) const {
    const auto& topology = judgement_->snapshot->topology();
    const auto fits = [&](NodeId node) {
        return node != suspect && !avoided.contains(node) && clears(node, failure) &&
               (failure.nodes.size() > 2 || !std::ranges::binary_search(failure.nodes, node));
    };
    const auto rack = topology.rackOf(suspect);
    for (const auto* candidates : {rack ? &topology.group(*rack).nodes : &provenNodes_, &provenNodes_}) {
        if (const auto found = std::ranges::find_if(*candidates, fits); found != candidates->end()) {
            return *found;
        }
    }
    return std::nullopt;
}

} // namespace faultline::nccl
