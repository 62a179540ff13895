#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"
#include "core/features/verdicts/service_record.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <set>

namespace faultline::verdicts {

namespace {

/// With no peers and no baseline, only a fault's own address shows that a later listing lacks a GPU. Nodes
/// are built with a power of two of them, so such a listing may just have other addresses, as a moved VM
/// does.
void addVanishedGpus(const Context& context, std::vector<findings::Observation>& observations) {
    std::map<NodeId, std::map<Part, When>> faulty;
    for (const auto& each : observations) {
        if (const auto& part = each.subject.part; each.effect == findings::Effect::opens &&
                                                  part.kind == Part::Kind::gpu &&
                                                  !findings::pciAddressIn(part.name).empty()) {
            faulty[each.subject.node][part] = each.when;
        }
    }
    for (const auto& result : context.signs().checks) {
        const auto count = static_cast<std::uint32_t>(result.value.value_or(0));
        if (result.check != gpuInventory || result.outcome != CheckResult::Outcome::passed || count == 0 ||
            std::has_single_bit(count) || !faulty.contains(result.node) ||
            !context.gpus.all().contains(result.node) || !context.times.has(result.time)) {
            continue;
        }
        const auto when = whenOf(context.snapshot(), result.time, result.evidence);
        std::set<Part> listed;
        for (const auto& seen : context.gpus.all().at(result.node)) {
            if (seen.when.source == when.source && seen.when.time == when.time) {
                listed.insert(seen.slot);
            }
        }
        for (const auto& fault : faulty.at(result.node)) {
            if (listed.size() == count && !listed.contains(fault.first) && isAfter(when, fault.second)) {
                observations.push_back(
                    {.subject = {result.node},
                     .when = when,
                     .fault = &context.faults().at("missing_gpu"),
                     .test = &context.faults().test(isAmdTool(result.tool) ? "amd_listing" : "listing"),
                     .check = isAmdTool(result.tool) ? result.check : result.illness,
                     .depth = count + 1,
                     .account = [&result, slot = fault.first] {
                         return findings::Account{result.tool + " no longer lists " + slot.label(),
                                                  {result.evidence},
                                                  page::health};
                     }});
            }
        }
    }
}

/// By the model that like nodes list, by AMD's tools, or by the driver that complains in the log.
std::set<NodeId> nodesWithAmdGpus(const findings::Signs& signs) {
    std::set<NodeId> nodes;
    for (const auto& kind : signs.kinds.all) {
        if (isAmdGpu(kind.gpuModel)) {
            nodes.insert(kind.nodes.begin(), kind.nodes.end());
        }
    }
    for (const auto& result : signs.checks) {
        if (result.node != noNode && isAmdTool(result.tool) && signs.kinds.of(result.node).gpuModel.empty()) {
            nodes.insert(result.node);
        }
    }
    for (const auto& sign : signs.all) {
        if (sign.kind == findings::Sign::Kind::line && sign.node != noNode &&
            sign.illness->key.starts_with("gpu") && signs.kinds.of(sign.node).gpuModel.empty() &&
            contains(signs.log->shape(sign.at), "amdgpu")) {
            nodes.insert(sign.node);
        }
    }
    return nodes;
}

void retestAmdGpusWithTheirOwnTool(const Context& context, std::vector<findings::Observation>& observations) {
    static constexpr std::array<std::string_view, 7> nvidiaOnly = {"dcgm", "dcgm_long", "listing", "nvlink",
                                                                   "gemm", "gpu_burn",  "thermal"};
    const auto nodes = nodesWithAmdGpus(context.signs());
    for (auto& each : observations) {
        // A test that found the fault does run there.
        if (each.effect == findings::Effect::opens && nodes.contains(each.subject.node) &&
            each.test != &each.testToPass() && std::ranges::count(nvidiaOnly, each.testToPass().key) > 0) {
            each.retest = &context.faults().test("amd_listing");
        }
    }
}

void addSightings(const Context& context, std::vector<findings::Observation>& observations) {
    std::map<std::string_view, findings::Observation> wornOut;
    for (const auto& each : observations) {
        if (each.effect == findings::Effect::opens &&
            each.fault->faultClass == catalog::FaultClass::wornOut && !each.subject.serial.empty()) {
            wornOut.try_emplace(each.subject.serial, each);
        }
    }
    for (const auto& [node, sightings] : context.gpus.all()) {
        for (const auto& seen : sightings) {
            const findings::NodePart subject{node, seen.slot, seen.gpu.serial, seen.gpu.uuid};
            observations.push_back({.subject = subject,
                                    .effect = findings::Effect::identifies,
                                    .when = seen.when,
                                    .account = [&seen] {
                                        return findings::Account{seen.gpu.serial.empty()
                                                                     ? seen.gpu.uuid
                                                                     : "serial " + seen.gpu.serial,
                                                                 {seen.evidence},
                                                                 page::health};
                                    }});
            const auto worn = wornOut.find(seen.gpu.serial);
            if (worn == wornOut.end() || !isAfter(seen.when, worn->second.when)) {
                continue;
            }
            if (const auto& before = worn->second;
                before.subject.node != node || before.subject.part != seen.slot) {
                observations.push_back({.subject = subject,
                                        .when = seen.when,
                                        .fault = before.fault,
                                        .account = [&seen, fault = before.fault,
                                                    from = context.snapshot().host(before.subject.node)] {
                                            return findings::Account{
                                                fmt::format("{} is the card {}, which wore out in ",
                                                            seen.slot.label(), seen.gpu.serial) +
                                                    Phrase(from) + ": " + fault->title,
                                                {seen.evidence},
                                                page::health};
                                        }});
            }
        }
    }
}

} // namespace

void observeGpus(const Context& context, std::vector<findings::Observation>& observations) {
    addVanishedGpus(context, observations);
    addSightings(context, observations);
    retestAmdGpusWithTheirOwnTool(context, observations);
}

} // namespace faultline::verdicts
