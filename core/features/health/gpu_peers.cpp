#include "core/features/health/gpu_peers.h"

#include "core/cluster/gpu_hardware.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace faultline::health {
namespace gpu_peers {
namespace {

using Outcome = CheckResult::Outcome;

/// How many GPUs have each count of lanes or links.
using Histogram = std::map<double, std::size_t>;

struct Comparison {
    std::size_t peers = 0;
    std::size_t better = 0;
    double best = 0;
};

/// Compares a GPU's `count` with its peers. `histogram` includes that GPU once, which is left out.
Comparison compare(const Histogram& histogram, double count) {
    Comparison comparison;
    for (const auto& [value, gpus] : histogram) {
        comparison.peers += gpus;
        comparison.better += value > count ? gpus : 0;
        comparison.best = value;
    }
    --comparison.peers;
    return comparison;
}

/// Judges the results of one check on like GPUs against each other.
void judgeAmong(std::span<CheckResult* const> results, bool ofNvlinks) {
    std::map<std::pair<NodeId, Part>, double> bestOfGpu;
    for (const auto* result : results) {
        auto& best = bestOfGpu[{result->node, result->part}];
        best = std::max(best, result->value.value_or(0));
    }
    Histogram ofAll;
    std::map<Part, Histogram> bySlot;
    for (const auto& [gpu, best] : bestOfGpu) {
        ++ofAll[best];
        ++bySlot[gpu.second][best];
    }
    for (auto* result : results) {
        const double count = result->value.value_or(0);
        const double own = bestOfGpu.at({result->node, result->part});
        const auto inSlot = compare(bySlot.at(result->part), count);
        // The slots of a node may differ by design, so the same slot of like nodes is the better peer.
        const auto peers = inSlot.peers > 0 ? inSlot : compare(ofAll, count);
        // A card without an NVLink bridge is common, so having no link needs more peers that have one.
        const bool lags = ofNvlinks && count == 0
                              ? inSlot.better >= 3 && inSlot.better * 4 >= inSlot.peers * 3
                              : peers.better > 0 && peers.better * 2 >= peers.peers;
        const bool canFail =
            ofNvlinks ? result->outcome == Outcome::passed : result->outcome == Outcome::noted;
        if (canFail && (own > count || lags)) {
            result->outcome = Outcome::failed;
            result->fault = ofNvlinks ? "nvlink_inactive" : "pcie_narrow";
            result->detail +=
                fmt::format(", where {} {}{}", own > count ? "another of its listings has" : "like GPUs have",
                            ofNvlinks ? "" : "x", own > count ? own : peers.best);
        } else if (canFail && peers.peers > 0) {
            result->outcome = Outcome::passed;
        }
    }
}

void judgeAbsentFabrics(std::vector<CheckResult>& checks, const NodeKinds& kinds) {
    std::set<const NodeKinds::Kind*> inFabrics;
    for (const auto& result : checks) {
        if (result.node != noNode && result.tool == nvidiaSmiTool && result.illness == "nvlink" &&
            result.outcome == Outcome::passed) {
            inFabrics.insert(&kinds.of(result.node));
        }
    }
    for (auto& result : checks) {
        if (result.node != noNode && result.check == noFabricCheck &&
            inFabrics.contains(&kinds.of(result.node))) {
            result.outcome = Outcome::failed;
            result.fault = "nvlink_fabric";
            result.detail += ", where like nodes are in one";
        }
    }
}

} // namespace
} // namespace gpu_peers

void judgeGpusByPeers(std::vector<CheckResult>& checks, const NodeKinds& kinds) {
    gpu_peers::judgeAbsentFabrics(checks, kinds);
    // A file that names no node is compared with no other.
    using Group = std::tuple<std::string_view, std::string_view, const NodeKinds::Kind*, SourceId>;
    std::map<Group, std::vector<CheckResult*>> groups;
    for (auto& result : checks) {
        const auto* kind = result.node == noNode ? nullptr : &kinds.of(result.node);
        if (result.value && (result.check == pcieWidthCheck || result.check == nvlinkStatusCheck)) {
            groups[{result.check, result.model, kind, kind == nullptr ? result.evidence.source : SourceId()}]
                .push_back(&result);
        } else if (result.fault == "gpu_driver_error" && kind != nullptr && !kind->gpuModel.empty() &&
                   (result.tool == nvidiaSmiTool ? isAmdGpu(kind->gpuModel)
                                                 : isAmdTool(result.tool) && !isAmdGpu(kind->gpuModel))) {
            result.outcome = CheckResult::Outcome::noted;
            result.detail += "; its GPUs are another vendor's";
        }
    }
    for (const auto& [group, results] : groups) {
        gpu_peers::judgeAmong(results, std::get<0>(group) == nvlinkStatusCheck);
    }
}

} // namespace faultline::health
