#include "core/findings/gpu_slots.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <unordered_map>

namespace faultline::findings {
namespace {

/// Whether the evidence is of one folder with `listing`, and not with the `older` one.
bool wereCollectedTogether(const When& evidence, const When& listing, const When& older) {
    const auto folderOf = [](const When& when) {
        return when.source != nullptr ? when.source->folder() : "";
    };
    return folderOf(evidence) == folderOf(listing) && folderOf(evidence) != folderOf(older);
}

} // namespace

std::string pciAddressIn(std::string_view text) {
    static const RE2 address(R"((?i)(?:^|PCI:|[ (])([0-9a-f]{4,8}):([0-9a-f]{2}):([0-9a-f]{2})(?:$|[.): ]))");
    unsigned domain = 0;
    unsigned bus = 0;
    unsigned device = 0;
    return RE2::PartialMatch(text, address, RE2::Hex(&domain), RE2::Hex(&bus), RE2::Hex(&device))
               ? fmt::format("{:04x}:{:02x}:{:02x}", domain, bus, device)
               : "";
}

void forEachListedGpu(const Snapshot& snapshot, const ScopeFilter& times,
                      const std::function<void(NodeId, Sighting)>& visit) {
    const auto& all = snapshot.records().attributes;
    const auto cardOf = [&](std::size_t at) {
        return std::pair(all[at][Attribute::serial], all[at][Attribute::uuid]);
    };
    // By node and slot: the first and the last of the run so far.
    std::unordered_map<std::uint64_t, std::pair<std::size_t, std::size_t>> runs;
    std::vector<bool> isWanted(all.size());
    for (std::size_t at = 0; at < all.size(); ++at) {
        const auto& slot = all[at].of;
        if (slot.kind != Subject::Kind::gpu || slot.node == noNode || !times.has(all[at].seen) ||
            cardOf(at) == std::pair(TextId::none, TextId::none)) {
            continue;
        }
        auto& [first, last] =
            runs.try_emplace((indexOf(slot.node) << 32U) | indexOf(slot.name), at, at).first->second;
        // One without a time may be the oldest or the newest.
        if (cardOf(last) != cardOf(at) || !all[last].seen) {
            first = at;
        } else if (last != first) {
            isWanted[last] = false;
        }
        last = at;
        isWanted[at] = true;
    }
    std::unordered_map<TextId, std::string> addresses;
    for (const auto at : indexesWhere(all.size(), [&](std::size_t each) { return isWanted[each]; })) {
        const auto& each = all[at];
        const auto text = [&](Attribute attribute) { return snapshot.text(each[attribute]); };
        const auto& name = snapshot.text(each.of.name);
        const auto [address, isNew] = addresses.try_emplace(each.of.name);
        if (isNew) {
            address->second = pciAddressIn(name);
        }
        const bool hasAddress = !address->second.empty();
        visit(each.of.node, {Part::gpu(hasAddress ? address->second : name),
                             {parseInteger(text(Attribute::index)), hasAddress ? name : "",
                              text(Attribute::uuid), text(Attribute::serial), text(Attribute::model)},
                             whenOf(snapshot, each.seen, each.evidence),
                             each.evidence});
    }
}

GpuSlots::GpuSlots(const Log& log, const ScopeFilter& times) {
    forEachListedGpu(*log.snapshot, times, [&](NodeId node, Sighting sighting) {
        if (sighting.gpu.bus.empty()) {
            byIndex_.emplace_back(node, std::move(sighting));
        } else {
            sightings_[node].push_back(std::move(sighting));
        }
    });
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

/// Before a GPU's first Xid, the driver prints its address and its UUID on one line and its serial on the
/// next.
void GpuSlots::addLogged(const Log& log, const ScopeFilter& times) {
    static const RE2 serialLine(R"(NVRM: GPU Board Serial Number: (\w+))");
    static const RE2 uuid(R"((GPU-[0-9a-f-]{36}))");
    auto rows = log.rowsOfKinds(log.rows(), [&](const LineKind& kind) {
        const auto shape = log.shapes[kind.shape];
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

bool GpuSlots::bootedBetween(NodeId node, const When& from, const When& to) const {
    const auto boots = boots_.find(node);
    return boots != boots_.end() && std::ranges::any_of(boots->second, [&](Time boot) {
               return from.time < boot && boot <= to.end();
           });
}

const Sighting* GpuSlots::occupant(NodeId node, const Part& slot, const When& when,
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
    if (after == nullptr || !when.time || !after->when.time) {
        return before;
    }
    // Evidence is collected on the morning after. A swap takes longer, and takes a boot. Against an older
    // listing of another card, only one that was collected along with the evidence counts.
    const bool isNear =
        !bootedBetween(node, when, after->when) && *after->when.time - *when.time < std::chrono::days(1);
    return isNear && (before == nullptr || wereCollectedTogether(when, after->when, before->when)) ? after
                                                                                                   : before;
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
