#pragma once

#include "core/features/parts/assessment.h"
#include "core/features/parts/coincidences.h"

namespace faultline::parts {

/// All that is known of the cards and their versions, of all the nodes.
struct Parts {
    /// Null where the caller keeps the verdicts, which the assessments point into.
    verdicts::VerdictsPtr verdicts;
    InventoryPtr inventory;
    DriftPtr drift;
    /// The GPUs, and then the adapters.
    std::vector<Assessed> kinds;
    std::vector<SharedVersion> sharedVersions;
    std::shared_ptr<const std::vector<Slowdown>> slowdowns;

    const Snapshot& snapshot() const { return inventory->context->snapshot(); }
};
using PartsPtr = std::shared_ptr<const Parts>;

/// A card of a Parts.
struct CardAt {
    const Assessed* kind = nullptr;
    std::uint32_t at = 0;

    const findings::Card& card() const { return kind->cards->all()[at]; }
    const findings::Stay& latestStay() const { return kind->cards->latestStayOf(card()); }
    /// Null if it has had no fault.
    const Assessment* assessment() const {
        return kind->ofCards.contains(at) ? &kind->ofCards.at(at) : nullptr;
    }
    /// Whether keyOfCard() gives this for one of its stays.
    bool hasKey(std::string_view key) const {
        return std::ranges::any_of(card().stays,
                                   [&](auto stay) { return keyOfCard(kind->cards->stays()[stay]) == key; });
    }
    bool operator==(const CardAt&) const = default;
};

} // namespace faultline::parts
