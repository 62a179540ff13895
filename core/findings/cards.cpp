#include "core/findings/cards.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <set>
#include <unordered_map>

namespace faultline::findings {
namespace {

/// One source gives a card's serial and another its UUID.
bool mayBeSameCard(const Stay& stay, const Gpu& gpu) {
    return !NodePart{.serial = stay.serial, .uuid = stay.uuid}.isOtherCardThan(
        {.serial = gpu.serial, .uuid = gpu.uuid});
}

/// Whether one card can have moved from the first slot to the second.
bool canFollow(const Stay& earlier, const Stay& later) {
    constexpr std::chrono::hours quickestMove(1);
    const auto& from = earlier.last->when;
    const auto& to = later.first->when;
    // Two nodes of one collection are listed seconds apart.
    const bool isTooQuick = earlier.successor == nullptr && earlier.node != later.node && from.time &&
                            to.time && *to.time - *from.time < quickestMove;
    return earlier.isInSlotOf(later) || (isAfter(to, from) && !isTooQuick);
}

/// A GPU that a source knows only by its index is in the slot where another source shows its card.
Part slotOfIndexed(const GpuSlots& slots, NodeId node, const Sighting& sighting) {
    const Sighting* nearest = nullptr;
    const auto own = slots.all().find(node);
    for (const auto& each : own == slots.all().end() ? std::span<const Sighting>() : own->second) {
        const bool isSameCard = (!each.gpu.uuid.empty() && each.gpu.uuid == sighting.gpu.uuid) ||
                                (!each.gpu.serial.empty() && each.gpu.serial == sighting.gpu.serial);
        if (isSameCard && (nearest == nullptr || !isAfter(each.when, sighting.when))) {
            nearest = &each;
        }
    }
    return nearest != nullptr ? nearest->slot : slots.slotOf(node, sighting.slot);
}

} // namespace

Cards::Cards(std::vector<std::pair<NodeId, const Sighting*>> borrowed,
             std::vector<std::pair<NodeId, Sighting>> owned)
    : owned_(std::move(owned)) {
    std::ranges::for_each(owned_, [&](const auto& each) { borrowed.emplace_back(each.first, &each.second); });
    std::ranges::stable_sort(borrowed, {}, [](const auto& each) {
        const auto& [node, seen] = each;
        const auto* source = seen->when.source;
        return std::tuple(node, std::string_view(seen->slot.name), seen->when.time.value_or(Time::max()),
                          source != nullptr ? source->imported : Time());
    });
    for (const auto& [node, seen] : borrowed) {
        const bool isSameSlot =
            !stays_.empty() && stays_.back().node == node && stays_.back().slot() == seen->slot;
        if (!isSameSlot || !mayBeSameCard(stays_.back(), seen->gpu)) {
            if (isSameSlot) {
                stays_.back().successor = seen;
            }
            stays_.push_back({.node = node, .first = seen});
        }
        auto& stay = stays_.back();
        // A sight of no known time does not end a stay that has dates.
        stay.last = stay.last == nullptr || seen->when.time || !stay.last->when.time ? seen : stay.last;
        stay.serial = stay.serial.empty() ? seen->gpu.serial : stay.serial;
        stay.uuid = stay.uuid.empty() ? seen->gpu.uuid : stay.uuid;
    }
    identify();
}

void Cards::identify() {
    constexpr std::string_view several = "\n";
    std::unordered_map<std::string_view, std::string_view> uuidOfSerial;
    for (const auto& stay : stays_) {
        if (!stay.serial.empty() && !stay.uuid.empty()) {
            auto& uuid = uuidOfSerial.try_emplace(stay.serial, stay.uuid).first->second;
            uuid = uuid == stay.uuid ? uuid : several;
        }
    }
    std::unordered_map<std::string_view, std::size_t> groupOfId;
    std::vector<std::pair<std::vector<std::uint32_t>, bool>> groups;
    for (std::uint32_t at = 0; at < stays_.size(); ++at) {
        const auto& stay = stays_[at];
        const auto known = uuidOfSerial.find(stay.serial);
        const bool isShared = known != uuidOfSerial.end() && known->second == several;
        const auto bySerial = known == uuidOfSerial.end() || isShared ? stay.serial : known->second;
        const auto group =
            groupOfId.try_emplace(stay.uuid.empty() ? bySerial : stay.uuid, groups.size()).first->second;
        groups.resize(groupOfId.size());
        groups[group].first.push_back(at);
        groups[group].second = groups[group].second || isShared;
    }
    for (auto& [own, isShared] : groups) {
        std::ranges::stable_sort(own, {}, [&](std::uint32_t at) {
            const auto& when = stays_[at].first->when;
            return std::pair(when.time.value_or(Time::max()), when.imported);
        });
        if (std::ranges::adjacent_find(
                own, [&](auto a, auto b) { return !canFollow(stays_[a], stays_[b]); }) == own.end()) {
            addCard(std::move(own), isShared ? Card::Doubt::sharesSerial : Card::Doubt::none);
        } else {
            std::ranges::for_each(own, [&](std::uint32_t at) { addCard({at}, Card::Doubt::inTwoSlots); });
        }
    }
}

void Cards::addCard(std::vector<std::uint32_t> stays, Card::Doubt doubt) {
    Card card{.stays = std::move(stays), .doubt = doubt};
    for (const auto at : card.stays) {
        auto& stay = stays_[at];
        stay.card = static_cast<std::uint32_t>(cards_.size());
        card.serial = card.serial.empty() ? stay.serial : card.serial;
        card.uuid = card.uuid.empty() ? stay.uuid : card.uuid;
        for (const auto* seen : {stay.last, stay.first}) {
            card.model = card.model.empty() ? seen->gpu.model : card.model;
        }
    }
    cards_.push_back(std::move(card));
}

std::span<const Stay> Cards::staysIn(NodeId node) const {
    const auto own = std::ranges::equal_range(stays_, node, {}, &Stay::node);
    return {own.begin(), own.end()};
}

const Stay* Cards::stayOf(const NodePart& subject, const When& when) const {
    // A port's name starts with its adapter's. At a PCI address, GpuSlots has already looked for the card.
    const auto& part = subject.part;
    const auto slot = std::string_view(part.name).substr(0, part.name.find(' '));
    if (part.isNode() || (!subject.namesCard() && contains(slot, ":"))) {
        return nullptr;
    }
    const Stay* found = nullptr;
    for (const auto& stay : staysIn(subject.node)) {
        if (stay.slot().kind != part.kind || stay.slot().name != slot ||
            subject.isOtherCardThan({.serial = stay.serial, .uuid = stay.uuid})) {
            continue;
        }
        const auto& start = stay.first->when;
        const bool isSoonAfter = subject.namesCard() ||
                                 (start.time && when.time && *start.time - *when.time < std::chrono::days(1));
        if (!isAfter(start, when) || (found == nullptr && isSoonAfter)) {
            found = &stay;
        }
    }
    return found;
}

Phrase placeOf(const Stay& stay, const Snapshot& snapshot) {
    return Phrase(snapshot.host(stay.node)) + " " + stay.slot().label();
}

std::string keyOfCard(const Stay& stay) {
    return std::string("card ").append(stay.uuid.empty() ? stay.serial : stay.uuid);
}

Cards gpuCardsOf(const GpuSlots& slots, const Snapshot& snapshot, const ScopeFilter& times) {
    std::vector<std::pair<NodeId, const Sighting*>> borrowed;
    for (const auto& [node, own] : slots.all()) {
        for (const auto& each : own) {
            borrowed.emplace_back(node, &each);
        }
    }
    auto owned = slots.byIndex();
    std::set<std::tuple<NodeId, GpuId, std::optional<Time>>> tested;
    for (const auto& series : snapshot.records().measurements) {
        for (const auto& [node, id, value, time, evidence] : series.readings) {
            if (const auto& gpu = snapshot.gpu(id);
                (gpu.index || !gpu.bus.empty()) && (!gpu.serial.empty() || !gpu.uuid.empty()) &&
                times.has(time) && tested.emplace(node, id, time).second) {
                owned.push_back({node,
                                 {Part::gpu(gpu.bus.empty() ? gpu.label() : gpu.bus), gpu,
                                  whenOf(snapshot, time, evidence), evidence}});
            }
        }
    }
    for (auto& [node, sighting] : owned) {
        sighting.slot = sighting.gpu.bus.empty() ? slotOfIndexed(slots, node, sighting)
                                                 : slots.slotOf(node, sighting.slot);
    }
    std::erase_if(owned, [](const auto& each) { return each.second.slot.isNode(); });
    return {std::move(borrowed), std::move(owned)};
}

} // namespace faultline::findings
