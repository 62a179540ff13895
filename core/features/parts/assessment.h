#pragma once

#include "core/features/parts/inventory.h"
#include "core/features/verdicts/verdicts.h"
#include "core/findings/card_faults.h"

namespace faultline::parts {

/// What a card's faults say of it, or a slot's of the slot. docs/parts.md gives the rules.
struct Assessment {
    enum class Cause : std::uint8_t {
        card,
        slot,
        /// A swap would tell.
        undecided,
        /// Its faults are slight, past, or common to many cards.
        neither
    };

    Cause cause = Cause::neither;
    NodeAction action = NodeAction::healthy;
    /// The title of the fault that it rests on.
    std::string_view fault;
    /// Both are sentences.
    Phrase text;
    Phrase advice = {};
    std::vector<Evidence> evidence = {};
};

Term termOf(Assessment::Cause cause);

/// The cards of one kind.
struct Assessed {
    Subject::Kind kind = Subject::Kind::gpu;
    const findings::Cards* cards = nullptr;
    findings::CardFaults faults;
    /// By card, for those with a fault.
    std::map<std::uint32_t, Assessment> ofCards = {};
    /// The slots with which a fault stays, each by the latest stay that had it.
    std::vector<std::pair<const findings::Stay*, Assessment>> ofSlots = {};

    NodeAction actionOf(std::uint32_t card) const {
        return ofCards.contains(card) ? ofCards.at(card).action : NodeAction::healthy;
    }
};

/// It points into both.
Assessed assess(const Inventory& inventory, Subject::Kind kind, const verdicts::Verdicts& verdicts);

} // namespace faultline::parts
