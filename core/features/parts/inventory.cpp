#include "core/features/parts/inventory.h"

#include "core/base/ranges.h"

#include <fmt/format.h>

#include <set>

namespace faultline::parts {
namespace {

/// An adapter has its GUID on its label, as well as a serial that the fabric's tools do not give.
findings::Cards adapterCardsOf(const fabric::Fabric& fabric) {
    const auto& snapshot = *fabric.snapshot;
    std::vector<std::map<TextId, TextId>> modelsOfNode(snapshot.nodeCount());
    for (const auto& each : snapshot.records().attributes) {
        if (each.of.kind == Subject::Kind::adapter && each.of.node != noNode &&
            each[Attribute::model] != TextId::none) {
            modelsOfNode[indexOf(each.of.node)][each.of.name] = each[Attribute::model];
        }
    }
    std::vector<std::pair<NodeId, findings::Sighting>> sightings;
    sightings.reserve(fabric.cards.size() * 2);
    for (const auto& run : fabric.cards) {
        const auto& device = fabric.devices[run.device];
        Gpu card{.serial = fmt::format("{:#018x}", run.guid)};
        for (const auto& [name, model] : modelsOfNode[indexOf(device.node)]) {
            card.model = snapshot.text(name) == device.name ? snapshot.text(model) : card.model;
        }
        for (const auto sight : {run.first, run.last}) {
            sightings.push_back(
                {device.node,
                 {Part::port(device.name), card, fabric.whenOf(sight), fabric.evidenceOf(sight)}});
        }
    }
    return {{}, std::move(sightings)};
}

} // namespace

Inventory takeInventory(const findings::ContextPtr& context, const fabric::FabricPtr& fabric) {
    Inventory inventory{context, fabric, adapterCardsOf(*fabric)};
    std::set<Subject> unnamed;
    for (const auto& each : context->snapshot().records().attributes) {
        if (each.of.kind == Subject::Kind::gpu && each.of.node != noNode &&
            each[Attribute::serial] == TextId::none && each[Attribute::uuid] == TextId::none &&
            context->times.has(each.seen)) {
            unnamed.insert(each.of);
        }
    }
    // Another source may know the card in that slot.
    std::set<std::pair<NodeId, Part>> slots;
    for (const auto& gpu : unnamed) {
        const auto slot = context->gpus.slotOf(gpu.node, Part::gpu(context->snapshot().text(gpu.name)));
        if (std::ranges::count(context->gpuCards.staysIn(gpu.node), slot, &findings::Stay::slot) == 0) {
            slots.emplace(gpu.node, slot);
        }
    }
    inventory.unknownGpus = slots.size();
    inventory.nodesWithUnknownGpus = mapped(slots, [](const auto& slot) { return slot.first; });
    sortUnique(inventory.nodesWithUnknownGpus);
    return inventory;
}

} // namespace faultline::parts
