#pragma once

#include "core/findings/gpu_slots.h"

namespace faultline::findings {

/// The time that one card spent in one slot.
struct Stay {
    std::uint32_t card = 0;
    NodeId node{};
    const Sighting* first = nullptr;
    const Sighting* last = nullptr;
    /// The first sight of another card in the slot; null if there has been none.
    const Sighting* successor = nullptr;
    std::string_view serial = {};
    std::string_view uuid = {};

    const Part& slot() const { return first->slot; }
    bool isInSlotOf(const Stay& other) const { return node == other.node && slot() == other.slot(); }
};

struct Card {
    /// Why its serial does not tell it from another card.
    enum class Doubt : std::uint8_t {
        none,
        /// Their UUIDs differ, so it is still followed from slot to slot.
        sharesSerial,
        /// It was listed in two slots at once, or at times in no known order, so each slot counts as a card.
        inTwoSlots
    };

    std::string_view serial;
    std::string_view uuid;
    std::string_view model;
    /// Indexes into Cards::stays(), oldest first.
    std::vector<std::uint32_t> stays;
    Doubt doubt = Doubt::none;

    /// Its serial, or else its UUID.
    std::string_view id() const { return serial.empty() ? uuid : serial; }
};

/// Follows cards of one kind from slot to slot.
class Cards {
public:
    Cards() = default;
    /// It points into `borrowed`.
    Cards(std::vector<std::pair<NodeId, const Sighting*>> borrowed,
          std::vector<std::pair<NodeId, Sighting>> owned);
    Cards(const Cards&) = delete;
    Cards(Cards&&) = default;
    Cards& operator=(const Cards&) = delete;
    Cards& operator=(Cards&&) = default;
    ~Cards() = default;

    /// In the order of the slots in which they were first seen.
    const std::vector<Card>& all() const { return cards_; }
    /// By node, slot and time.
    const std::vector<Stay>& stays() const { return stays_; }
    std::span<const Stay> staysIn(NodeId node) const;
    const Stay& latestStayOf(const Card& card) const { return stays_[card.stays.back()]; }
    /// The stay during which something was observed; null if the case does not tell which card was there.
    const Stay* stayOf(const NodePart& subject, const When& when) const;

private:
    void identify();
    void addCard(std::vector<std::uint32_t> stays, Card::Doubt doubt);

    std::vector<std::pair<NodeId, Sighting>> owned_;
    std::vector<Stay> stays_;
    std::vector<Card> cards_;
};

/// "gpu03 GPU 0000:2a:00".
Phrase placeOf(const Stay& stay, const Snapshot& snapshot);
/// Names the card of this stay for the Hardware page, in a way that outlives the snapshot.
std::string keyOfCard(const Stay& stay);

/// The GPUs of the listings, of the driver's lines and of the tests' results. It points into `slots`.
Cards gpuCardsOf(const GpuSlots& slots, const Snapshot& snapshot, const ScopeFilter& times);

} // namespace faultline::findings
