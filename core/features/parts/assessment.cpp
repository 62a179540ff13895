#include "core/features/parts/assessment.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"

#include <fmt/format.h>

#include <set>

namespace faultline::parts {
namespace {

using findings::Stay;
using CardFault = findings::CardFaults::Fault;
using Cause = Assessment::Cause;
using Episodes = std::map<const findings::Observation*, const findings::Episode*>;

/// Of the faults of parts, by each time that they were seen.
Episodes episodesOfParts(const verdicts::Verdicts& verdicts) {
    Episodes episodes;
    for (const auto& verdict : std::span(verdicts.all).first(verdicts.snapshot().nodeCount())) {
        for (const auto& episode : verdict.history) {
            for (const auto* seen : episode.counts && !episode.subject().part.isNode()
                                        ? episode.sightings
                                        : episode.sightings.first(0)) {
                episodes[seen] = &episode;
            }
        }
    }
    return episodes;
}

std::string onDate(const When& when) {
    return when.time ? " on " + displayDate(*when.time) : "";
}

class Assessor {
public:
    Assessor(const Assessed& assessed, const Episodes& episodes, const Snapshot& snapshot)
        : cards_(assessed.cards), faults_(&assessed.faults), episodes_(&episodes), snapshot_(&snapshot) {}

    Assessment ofCard(std::uint32_t card) const {
        const auto own = faults_->of(card);
        if (const auto* worn = faults_->wornOut(card)) {
            return assessment(Cause::card, NodeAction::drain, {*worn},
                              "It is worn out: " + faultsText({*worn}) + ".", "Replace the card.");
        }
        if (const auto following = faults_->following(card); !following.empty()) {
            return assessment(
                Cause::card, NodeAction::drain, following,
                fmt::format("The fault follows the card through {}: ", counted(following.size(), "slot")) +
                    faultsText(following) + ".",
                "Replace the card, and do not put it into another node.");
        }
        const auto telling = filtered(own, &CardFault::isTelling);
        if (telling.empty()) {
            return ofSlightFault(own.back());
        }
        // Of its faults in the last slot in which it failed, the latest of those that ask for the most.
        const auto& last =
            *std::ranges::min_element(telling.rbegin(), telling.rend(), {}, [&](const CardFault& each) {
                return std::tuple(each.stay != telling.back().stay, actionNow(each),
                                  each.observation->fault->faultClass);
            });
        if (const auto staying = faults_->staying(*last.stay); !staying.empty()) {
            return assessment(Cause::slot, NodeAction::healthy, {last},
                              "It had " + faultsText({last}) +
                                  fmt::format(", but the fault stays with that slot through {}.",
                                              counted(staying.size(), "card")));
        }
        return ofUndecided(card, last);
    }

    std::optional<Assessment> ofSlot(const Stay& stay) const {
        const auto staying = faults_->staying(stay);
        if (staying.empty() || staying.back().stay != &stay) {
            return std::nullopt;
        }
        const auto cards = mapped<Phrase>(staying, [&](const CardFault& each) {
            return fmt::format("{} ({}{})", cards_->all()[each.stay->card].id(),
                               each.observation->fault->title, onDate(each.observation->when));
        });
        return assessment(
            Cause::slot,
            actionNow(staying.back()) == NodeAction::healthy ? NodeAction::monitor : NodeAction::drain,
            staying,
            "The fault stays with the slot " + placeOf(stay, *snapshot_) +
                ", where these cards failed in turn: " + listed(cards) + ".",
            stay.slot().kind == Part::Kind::gpu ? "Another card will not help. Check the slot's riser, power "
                                                  "cables and cooling, or replace the board."
                                                : "Another adapter will not help. Replace its cable, and "
                                                  "check its slot and its switch port.");
    }

private:
    NodeAction actionNow(const CardFault& fault) const {
        return episodes_->at(fault.observation)->action.value_or(NodeAction::healthy);
    }

    /// A fault's title is not repeated for each place.
    Phrase faultsText(const std::vector<CardFault>& faults) const {
        const catalog::Fault* last = nullptr;
        return listed(mapped(faults, [&](const CardFault& each) {
            const auto* fault = each.observation->fault;
            return (std::exchange(last, fault) == fault ? "in " : fmt::format("“{}” in ", fault->title)) +
                   placeOf(*each.stay, *snapshot_) + onDate(each.observation->when);
        }));
    }

    /// It cites each fault's line, and the listing that puts the card there.
    static Assessment assessment(Cause cause, NodeAction action, const std::vector<CardFault>& faults,
                                 Phrase text, Phrase advice = {}) {
        constexpr std::size_t mostCited = 6;
        Assessment found{cause, action, faults.back().observation->fault->title, std::move(text),
                         std::move(advice)};
        for (const auto& each : firstOf(faults, mostCited)) {
            const auto own = each.observation->account().evidence;
            append(found.evidence, firstOf(own, 1));
            found.evidence.push_back(each.stay->first->evidence);
        }
        return found;
    }

    Assessment ofSlightFault(const CardFault& last) const {
        if (last.isOfNode) {
            return assessment(Cause::neither, std::max(actionNow(last), NodeAction::monitor), {last},
                              "It had " + faultsText({last}) +
                                  ", as did other cards of that node on that day.",
                              "Look at the node's board, power and cooling before its cards.");
        }
        const bool isCommon = last.observation->fault->faultClass <= catalog::FaultClass::failedTest;
        return assessment(
            Cause::neither, std::max(actionNow(last), isCommon ? NodeAction::monitor : NodeAction::retest),
            {last},
            "It had " + faultsText({last}) +
                (isCommon ? ". So have many other cards, so no swap would decide." : "."),
            isCommon ? "Look for what the cards share, such as a driver." : last.observation->fault->advice);
    }

    Assessment ofUndecided(std::uint32_t card, const CardFault& last) const {
        const auto& now = cards_->latestStayOf(cards_->all()[card]);
        const auto had = "It had " + faultsText({last});
        if (!now.isInSlotOf(*last.stay)) {
            return assessment(Cause::undecided, NodeAction::monitor, {last},
                              had + ". It was moved to " + placeOf(now, *snapshot_) +
                                  onDate(now.first->when) +
                                  ", and neither it nor that slot has failed since.",
                              "Put a load on both nodes. The one that fails decides.");
        }
        if (now.successor != nullptr) {
            return assessment(Cause::undecided, NodeAction::retest, {last},
                              had + ", and has been taken out. Its slot has not failed since.",
                              "Test it in a spare node before it goes back into service.");
        }
        if (actionNow(last) > NodeAction::retest) {
            return assessment(Cause::neither, actionNow(last), {last},
                              had + ", and its node has worked since.");
        }
        const auto* partner = soundPartnerOf(now);
        return assessment(Cause::undecided, NodeAction::retest, {last},
                          had + ". It has failed in no other slot, and no other card has failed in this one.",
                          last.observation->fault->advice + " To tell the card from the slot, swap it with " +
                              (partner == nullptr
                                   ? Phrase("a sound card of its model")
                                   : placeOf(*partner, *snapshot_) +
                                         fmt::format(" ({})", cards_->all()[partner->card].id())) +
                              ". If the fault moves, replace the card. If it stays, the slot is bad.");
    }

    /// A card of the same model that has had no fault, in the same node if there is one.
    const Stay* soundPartnerOf(const Stay& stay) const {
        const auto& model = cards_->all()[stay.card].model;
        for (const auto stays : {cards_->staysIn(stay.node), std::span(cards_->stays())}) {
            const auto found = std::ranges::find_if(stays, [&](const Stay& other) {
                const auto& card = cards_->all()[other.card];
                return other.successor == nullptr && card.model == model &&
                       &cards_->latestStayOf(card) == &other && faults_->of(other.card).empty() &&
                       faults_->staying(other).empty();
            });
            if (found != stays.end()) {
                return &*found;
            }
        }
        return nullptr;
    }

    const findings::Cards* cards_;
    const findings::CardFaults* faults_;
    const Episodes* episodes_;
    const Snapshot* snapshot_;
};

} // namespace

Term termOf(Assessment::Cause cause) {
    static constexpr auto terms = std::to_array<Term>(
        {{"card", "The card"}, {"slot", "The slot"}, {"undecided", "Card or slot"}, {"neither", "Neither"}});
    return terms.at(indexOf(cause));
}

Assessed assess(const Inventory& inventory, Subject::Kind kind, const verdicts::Verdicts& verdicts) {
    const auto& cards = inventory.cardsOf(kind);
    const auto episodes = cards.all().empty() ? Episodes() : episodesOfParts(verdicts);
    Assessed assessed{kind, &cards, {cards, mapped(episodes, [](const auto& entry) { return entry.first; })}};
    const Assessor assessor(assessed, episodes, verdicts.snapshot());
    std::set<const Stay*> stays;
    for (const auto& [card, faults] : assessed.faults.byCard()) {
        assessed.ofCards[card] = assessor.ofCard(card);
        std::ranges::for_each(faults, [&](const CardFault& each) { stays.insert(each.stay); });
    }
    for (const auto* stay : stays) {
        if (auto found = assessor.ofSlot(*stay)) {
            assessed.ofSlots.emplace_back(stay, std::move(*found));
        }
    }
    return assessed;
}

} // namespace faultline::parts
