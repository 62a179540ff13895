#pragma once

#include "core/findings/cards.h"

namespace faultline::findings {

/// Puts each fault of a part down to the card that was there, and tells whether faults follow a card or stay
/// with a slot. docs/parts.md gives the rules.
class CardFaults {
public:
    struct Fault {
        const Stay* stay = nullptr;
        const Observation* observation = nullptr;
        /// It takes a node out of service, and is not on so many cards that they must share a cause.
        bool isTelling = false;
        /// Three or more cards of its node had it on that day.
        bool isOfNode = false;
    };

    /// It points into both. Observations that open no fault of a card are passed over.
    CardFaults(const Cards& cards, std::span<const Observation* const> observations);

    /// By card, each oldest first.
    const std::map<std::uint32_t, std::vector<Fault>>& byCard() const { return byCard_; }
    std::span<const Fault> of(std::uint32_t card) const;

    /// Its first fault that shows it to be worn out; null if it has none.
    const Fault* wornOut(std::uint32_t card) const;
    /// If the card's faults follow it, one for each slot in which it failed; otherwise none.
    std::vector<Fault> following(std::uint32_t card) const;
    /// If faults stay with this slot, one for each card that failed in it; otherwise none.
    std::vector<Fault> staying(const Stay& inSlot) const;

private:
    using Slot = std::pair<NodeId, std::string_view>;

    /// The first telling fault of each stay that has one.
    std::map<Slot, std::vector<Fault>> bySlot_;
    std::map<std::uint32_t, std::vector<Fault>> byCard_;
};

} // namespace faultline::findings
