#include "core/findings/gpu_slots.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace faultline::findings {

std::string pciAddressIn(std::string_view text) {
    static const RE2 address(R"((?i)(?:^|PCI:|[ (])([0-9a-f]{4,8}):([0-9a-f]{2}):([0-9a-f]{2})(?:$|[.): ]))");
    unsigned domain = 0;
    unsigned bus = 0;
    unsigned device = 0;
    return RE2::PartialMatch(text, address, RE2::Hex(&domain), RE2::Hex(&bus), RE2::Hex(&device))
               ? fmt::format("{:04x}:{:02x}:{:02x}", domain, bus, device)
               : "";
}

GpuSlots::GpuSlots(const Log& log, const ScopeFilter& times) {
    addListed(*log.snapshot, times);
    addLogged(log, times);
    for (auto& [node, own] : sightings_) {
        std::ranges::stable_sort(own, {}, [](const Sighting& each) { return each.when.time; });
    }
    for (const auto row : sightings_.empty() ? std::span<const LogRow>() : log.knownRows()) {
        if (log.kind(row).signature->marks == Signature::Marks::boot && log.time(row)) {
            boots_[log.node(row)].push_back(log.clockTime(row));
        }
    }
}

/// The attributes of one slot that share a line and a time describe one card.
void GpuSlots::addListed(const Snapshot& snapshot, const ScopeFilter& times) {
    const Attribute* previous = nullptr;
    for (const auto& each : snapshot.records().attributes) {
        const auto& slot = each.of;
        if (slot.kind != Subject::gpu || slot.node == noNode || !times.has(each.seen)) {
            continue;
        }
        auto& own = sightings_[slot.node];
        if (previous == nullptr || previous->of != each.of || previous->evidence != each.evidence ||
            previous->seen != each.seen) {
            own.push_back({Part::gpu(pciAddressIn(slot.name)),
                           {.bus = slot.name},
                           whenOf(snapshot, each.seen, each.evidence),
                           each.evidence});
        }
        previous = &each;
        if (each.key == Attribute::serial) {
            own.back().gpu.serial = each.value;
        } else if (each.key == Attribute::uuid) {
            own.back().gpu.uuid = each.value;
        } else if (each.key == Attribute::index) {
            own.back().gpu.index = parseInteger(each.value);
        }
    }
}

/// Before a GPU's first Xid, the driver prints its address and its UUID on one line and its serial on the
/// next.
void GpuSlots::addLogged(const Log& log, const ScopeFilter& times) {
    static const RE2 serialLine(R"(NVRM: GPU Board Serial Number: (\w+))");
    static const RE2 uuid(R"((GPU-[0-9a-f-]{36}))");
    auto rows = log.rowsOfKinds(log.rows(), [&](const LineKind& kind) {
        const auto& shape = log.shapes[kind.shape];
        return contains(shape, "NVRM: GPU at PCI:") || contains(shape, "NVRM: GPU Board Serial Number:");
    });
    std::erase_if(rows, [&](LogRow row) { return log.node(row) == noNode || !times.has(log.time(row)); });
    const auto lines = log.rawLines(rows);
    std::map<NodeId, Gpu> announced;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const auto node = log.node(rows[at]);
        const auto place = log.evidence(rows[at]);
        auto when = whenOf(*log.snapshot, log.time(rows[at]), place);
        when.length = {};
        auto& gpu = announced[node];
        const bool givesSerial = RE2::PartialMatch(lines[at], serialLine, &gpu.serial);
        if (!givesSerial) {
            gpu = {.bus = pciAddressIn(lines[at])};
        }
        if (!gpu.bus.empty() && (givesSerial ? gpu.serial.find_first_not_of('0') != std::string::npos
                                             : RE2::PartialMatch(lines[at], uuid, &gpu.uuid))) {
            sightings_[node].push_back({Part::gpu(gpu.bus), gpu, when, place});
        }
        if (givesSerial) {
            gpu = {};
        }
    }
}

Part GpuSlots::slotOf(NodeId node, const Part& part) const {
    if (part.kind != Part::Kind::gpu) {
        return part;
    }
    if (!allDigits(part.name)) {
        const auto address = pciAddressIn(part.name);
        return address.empty() ? part : Part::gpu(address);
    }
    // Indices close up when a GPU is lost, so the listing with the most GPUs tells.
    const Sighting* best = nullptr;
    const auto own = sightings_.find(node);
    for (const auto& each : own == sightings_.end() ? std::span<const Sighting>() : own->second) {
        if (each.gpu.index && each.gpu.label() == part.name && (best == nullptr || each.slot < best->slot)) {
            best = &each;
        }
    }
    return best != nullptr ? best->slot : part;
}

const GpuSlots::Sighting* GpuSlots::occupant(NodeId node, const Part& slot, const When& when,
                                             std::string Gpu::* knownBy) const {
    const auto own = sightings_.find(node);
    if (own == sightings_.end()) {
        return nullptr;
    }
    const Sighting* before = nullptr;
    const Sighting* after = nullptr;
    for (const auto& each : own->second) {
        if ((each.gpu.*knownBy).empty()) {
            continue;
        }
        if (each.slot == slot && each.when.source == when.source && each.when.time == when.time) {
            return &each;
        }
        if (each.slot == slot && !isAfter(each.when, when)) {
            before = &each;
        } else if (each.slot == slot && after == nullptr) {
            after = &each;
        }
    }
    if (before != nullptr || after == nullptr || !when.time || !after->when.time) {
        return before;
    }
    // Evidence is collected on the morning after. A swap takes longer, and takes a boot.
    const auto boots = boots_.find(node);
    const bool booted = boots != boots_.end() && std::ranges::any_of(boots->second, [&](Time boot) {
                            return *when.time < boot && boot <= *after->when.end();
                        });
    return !booted && *after->when.time - *when.time < std::chrono::days(1) ? after : nullptr;
}

NodePart GpuSlots::subjectOf(NodeId node, const Part& part, const When& when) const {
    NodePart subject{node, slotOf(node, part)};
    for (const auto& [field, knownBy] :
         {std::pair(&subject.serial, &Gpu::serial), {&subject.uuid, &Gpu::uuid}}) {
        if (const auto* seen =
                part.kind == Part::Kind::gpu ? occupant(node, subject.part, when, knownBy) : nullptr) {
            *field = seen->gpu.*knownBy;
        }
    }
    return subject;
}

} // namespace faultline::findings
