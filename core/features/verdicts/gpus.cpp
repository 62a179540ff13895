#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"
#include "core/features/verdicts/service_record.h"
#include "core/findings/card_faults.h"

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
        for (const auto& each : std::ranges::equal_range(context.snapshot().records().attributes, result.time,
                                                         {}, &Attributes::seen)) {
            if (each.of.kind == Subject::Kind::gpu && each.of.node == result.node &&
                each.evidence.source == result.evidence.source) {
                listed.insert(Part::gpu(findings::pciAddressIn(context.snapshot().text(each.of.name))));
            }
        }
        listed.erase(Part());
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
    for (const auto& [node, sightings] : context.gpus.all()) {
        for (const auto& seen : sightings) {
            observations.push_back({.subject = {node, seen.slot, seen.gpu.serial, seen.gpu.uuid},
                                    .effect = findings::Effect::identifies,
                                    .when = seen.when,
                                    .account = [&seen] {
                                        return findings::Account{seen.gpu.serial.empty()
                                                                     ? seen.gpu.uuid
                                                                     : "serial " + seen.gpu.serial,
                                                                 {seen.evidence},
                                                                 page::health};
                                    }});
        }
    }
}

findings::Observation faultThatCameWith(const findings::Stay& stay, const When& when,
                                        const catalog::Fault& fault, const Phrase& why) {
    return {.subject = {stay.node, stay.slot(), stay.serial, stay.uuid},
            .when = when,
            .fault = &fault,
            .cameWithCard = true,
            .account = [&stay, why] {
                return findings::Account{
                    .text = fmt::format("{} is the card {}, which ", stay.slot().label(),
                                        stay.serial.empty() ? stay.uuid : stay.serial) +
                            why,
                    .evidence = {stay.first->evidence},
                    .page = page::hardware,
                    .proof = {.choices = {{pageChoices::hardwareItem, findings::keyOfCard(stay)}}}};
            }};
}

/// A card takes its fault to its next slot if it is worn out, or if it has failed in more than one.
std::vector<findings::Observation> faultsOfMovedCards(const Context& context,
                                                      std::span<const findings::Observation> observations) {
    const auto& cards = context.gpuCards;
    const findings::CardFaults faults(cards, mapped(observations, [](const auto& each) { return &each; }));
    std::vector<findings::Observation> moved;
    for (const auto& [card, own] : faults.byCard()) {
        if (const auto* worn = faults.wornOut(card)) {
            const auto& before = *worn->observation;
            for (const auto at : cards.all()[card].stays) {
                if (const auto& stay = cards.stays()[at];
                    !stay.isInSlotOf(*worn->stay) && isAfter(stay.first->when, before.when)) {
                    moved.push_back(faultThatCameWith(stay, stay.first->when, *before.fault,
                                                      "wore out in " +
                                                          Phrase(context.snapshot().host(worn->stay->node)) +
                                                          ": " + before.fault->title));
                }
            }
        } else if (const auto following = faults.following(card); !following.empty()) {
            const auto& stay = cards.latestStayOf(cards.all()[card]);
            const auto& last = *own.back().observation;
            const auto places = mapped(following, [&](const auto& each) {
                return findings::placeOf(*each.stay, context.snapshot());
            });
            moved.push_back(faultThatCameWith(stay, own.back().stay == &stay ? last.when : stay.first->when,
                                              context.faults().at("bad_card"),
                                              "has failed in " + listed(places)));
        }
    }
    return moved;
}

} // namespace

void observeGpus(const Context& context, std::vector<findings::Observation>& observations) {
    addVanishedGpus(context, observations);
    append(observations, faultsOfMovedCards(context, observations));
    addSightings(context, observations);
    retestAmdGpusWithTheirOwnTool(context, observations);
}

} // namespace faultline::verdicts
