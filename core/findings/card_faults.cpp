#include "core/findings/card_faults.h"

#include "core/base/ranges.h"

#include <set>

namespace faultline::findings {
namespace {

/// The first fault for each value of `keyOf`.
std::vector<CardFaults::Fault> firstOfEach(std::span<const CardFaults::Fault> faults, auto keyOf) {
    std::set<decltype(keyOf(faults[0]))> seen;
    return filtered(faults,
                    [&](const auto& each) { return each.isTelling && seen.insert(keyOf(each)).second; });
}

auto slotOfFault(const CardFaults::Fault& fault) {
    return std::pair(fault.stay->node, std::string_view(fault.stay->slot().name));
}

auto occasionOf(const CardFaults::Fault& fault) {
    const auto time = fault.observation->when.time.value_or(Time());
    return std::tuple(fault.stay->node, fault.observation->fault,
                      std::chrono::floor<std::chrono::days>(time));
}

} // namespace

CardFaults::CardFaults(const Cards& cards, std::span<const Observation* const> observations) {
    constexpr std::size_t fewCards = 4;
    std::vector<Fault> faults;
    std::map<const catalog::Fault*, std::set<std::uint32_t>> cardsWith;
    std::map<decltype(occasionOf({})), std::set<std::uint32_t>> cardsOfOccasion;
    for (const auto* each : observations) {
        // A cable's fault is observed at its adapter's port.
        if (each->effect != Effect::opens || each->cameWithCard ||
            each->fault->faultClass > catalog::FaultClass::warning || each->fault->test->key == "fabric") {
            continue;
        }
        if (const auto* stay = cards.stayOf(each->subject, each->when)) {
            faults.push_back({stay, each});
            cardsWith[each->fault].insert(stay->card);
            cardsOfOccasion[occasionOf(faults.back())].insert(stay->card);
        }
    }
    std::ranges::stable_sort(faults, {}, [](const Fault& each) {
        return std::tuple(each.observation->when.time.value_or(Time::max()), each.stay,
                          std::string_view(each.observation->fault->id));
    });
    for (auto& fault : faults) {
        const auto* kind = fault.observation->fault;
        const auto alike = cardsWith[kind].size();
        fault.isOfNode = cardsOfOccasion[occasionOf(fault)].size() >= 3;
        fault.isTelling = !fault.isOfNode && kind->faultClass <= catalog::FaultClass::failedTest &&
                          (alike <= fewCards || alike * 4 <= cards.all().size());
        byCard_[fault.stay->card].push_back(fault);
        bySlot_[slotOfFault(fault)].push_back(fault);
    }
    for (auto& [slot, own] : bySlot_) {
        own = firstOfEach(own, [](const Fault& each) { return each.stay->card; });
    }
}

std::span<const CardFaults::Fault> CardFaults::of(std::uint32_t card) const {
    const auto found = byCard_.find(card);
    return found == byCard_.end() ? std::span<const Fault>() : found->second;
}

const CardFaults::Fault* CardFaults::wornOut(std::uint32_t card) const {
    const auto own = of(card);
    const auto found = std::ranges::find(own, catalog::FaultClass::wornOut, [](const Fault& each) {
        return each.observation->fault->faultClass;
    });
    return found == own.end() ? nullptr : &*found;
}

std::vector<CardFaults::Fault> CardFaults::following(std::uint32_t card) const {
    auto faults = firstOfEach(of(card), slotOfFault);
    // A slot in which other cards fail too says nothing against this one, unless it also fails in a sound
    // slot.
    const auto inSoundSlots =
        countIf(faults, [&](const Fault& each) { return bySlot_.at(slotOfFault(each)).size() == 1; });
    return faults.size() > 1 && inSoundSlots > 0 ? faults : std::vector<Fault>();
}

std::vector<CardFaults::Fault> CardFaults::staying(const Stay& inSlot) const {
    const auto found = bySlot_.find({inSlot.node, inSlot.slot().name});
    if (found == bySlot_.end()) {
        return {};
    }
    // Worn-out memory is the card's own, wherever it sits.
    auto faults = filtered(found->second, [&](const Fault& each) {
        return each.observation->fault->faultClass != catalog::FaultClass::wornOut &&
               following(each.stay->card).empty();
    });
    return faults.size() > 1 ? faults : std::vector<Fault>();
}

} // namespace faultline::findings
