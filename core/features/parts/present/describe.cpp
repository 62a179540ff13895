#include "core/features/parts/present/describe.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/features/fabric/present/describe.h"

#include <fmt/format.h>

namespace faultline::parts {
namespace {

std::size_t countOfKind(std::span<const CardAt> cards, Subject::Kind kind) {
    return countIf(cards, [&](CardAt each) { return each.kind->kind == kind; });
}

std::size_t countToReplace(std::span<const CardAt> cards) {
    return countIf(cards, [](CardAt each) { return each.kind->actionOf(each.at) == NodeAction::drain; });
}

std::size_t countDiffering(const Parts& parts) {
    return countIf(parts.drift->all, [](const Versions& each) { return !each.others().empty(); });
}

std::string percentOf(double share) {
    return formatNumber(share * 100, 1) + "%";
}

Remark remarkOn(const SharedVersion& shared) {
    const auto version = fmt::format("the {} with the {} {}", counted(shared.outOf, "node"),
                                     nounOf(shared.versions->attribute), shared.variant->value);
    const auto chance = shared.p < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", shared.p);
    return {
        Tone::warning,
        shared.test.empty()
            ? fmt::format("Of {}, {} must be drained or retested, against {} of the other {} ({}).", version,
                          shared.hits, shared.otherHits, shared.others, chance)
            : fmt::format(
                  "In {}, {} are {} slower than the other {}, and {} of them are among the {} slowest ({}).",
                  shared.test, version, percentOf(shared.loss), shared.others, shared.hits, shared.outOf,
                  chance)};
}

Remark remarkOn(const Slowdown& slowdown) {
    const auto changes = mapped<Phrase>(slowdown.changes, [](const Change* each) {
        return fmt::format("the {} went from {} to {}", nounOf(each->attribute), each->from, each->to);
    });
    return {Tone::warning,
            fmt::format(
                "The whole fleet has slowed in {}: {} of {} are slower on {} than on {}, by a median of {}.",
                slowdown.test, slowdown.slower, slowdown.nodes, displayDate(slowdown.after),
                displayDate(slowdown.before), percentOf(slowdown.loss)) +
                (changes.empty() ? Phrase() : " In between, " + listed(changes) + ".")};
}

Phrase sentencesOf(const Assessment& assessment) {
    return assessment.advice.empty() ? assessment.text : assessment.text + " " + assessment.advice;
}

/// Whether the verdict of the node that holds the card names it.
bool isToldByVerdict(const findings::Stay& stay, const verdicts::Verdicts& verdicts) {
    const auto* reason = verdicts.of(stay.node).mainReason();
    return reason != nullptr && reason->last().cameWithCard && reason->subject().part == stay.slot() &&
           reason->action == NodeAction::drain && verdicts.count(NodeAction::drain) <= 12;
}

} // namespace

std::vector<CardAt> shownOf(const Parts& parts, const Scope& scope) {
    const ScopeFilter filter(scope, parts.snapshot());
    std::vector<CardAt> shown;
    for (const auto& kind : parts.kinds) {
        for (std::uint32_t at = 0; at < kind.cards->all().size(); ++at) {
            if (std::ranges::any_of(kind.cards->all()[at].stays,
                                    [&](auto stay) { return filter.has(kind.cards->stays()[stay].node); })) {
                shown.push_back({&kind, at});
            }
        }
    }
    const auto rest =
        std::ranges::stable_partition(shown, [](CardAt each) { return each.assessment() != nullptr; });
    std::ranges::stable_sort(shown.begin(), rest.begin(), {},
                             [](CardAt each) { return each.assessment()->action; });
    return shown;
}

Remark conclusionOf(const Parts& parts, std::span<const CardAt> shown) {
    const auto bad = countToReplace(shown);
    const auto countWith = [&](NodeAction action) {
        return countIf(shown, [&](CardAt each) { return each.kind->actionOf(each.at) == action; });
    };
    const auto slots = sumOf(parts.kinds, [](const Assessed& kind) { return kind.ofSlots.size(); });
    std::vector<Phrase> found;
    const auto add = [&](std::size_t count, std::string_view noun, std::string_view ofOne,
                         std::string_view ofMany) {
        if (count > 0) {
            found.emplace_back(fmt::format("{} {}", counted(count, noun), count == 1 ? ofOne : ofMany));
        }
    };
    add(bad, "card", "is to be replaced", "are to be replaced");
    add(slots, "slot", "is bad", "are bad");
    add(countWith(NodeAction::retest), "card", "is in doubt", "are in doubt");
    add(countWith(NodeAction::monitor), "card", "is to be watched", "are to be watched");
    add(countDiffering(parts), "version", "or setting differs between like nodes",
        "or settings differ between like nodes");
    const auto size =
        shown.empty() ? std::string("No file gives a card's serial. ")
                      : fmt::format("The files show {}. ",
                                    countsListed({{countOfKind(shown, Subject::Kind::gpu), "GPU"},
                                                  {countOfKind(shown, Subject::Kind::adapter), "adapter"}}));
    if (found.empty()) {
        return {shown.empty() ? Tone::unknown : Tone::good,
                size +
                    (shown.empty() ? "No version differs." : "No card needs work, and no version differs.")};
    }
    return {bad + slots > 0 ? Tone::bad : Tone::warning, size + listed(found) + "."};
}

Tally tallyOf(const Parts& parts, std::span<const CardAt> shown) {
    return {{countOf("GPUs", countOfKind(shown, Subject::Kind::gpu)),
             countOf("Adapters", countOfKind(shown, Subject::Kind::adapter)),
             countOf("To replace", countToReplace(shown), Tone::bad),
             countOf("Differing versions", countDiffering(parts), Tone::warning)}};
}

Section summaryOf(const Parts& parts, std::span<const CardAt> shown) {
    constexpr std::size_t mostTold = 8;
    Section section{"Cards", {conclusionOf(parts, shown)}};
    for (const auto& kind : parts.kinds) {
        for (const auto& [stay, assessment] : firstOf(kind.ofSlots, mostTold)) {
            section.blocks.emplace_back(Remark{termOf(assessment.action).tone, sentencesOf(assessment)});
        }
    }
    for (const auto doubt : {findings::Card::Doubt::sharesSerial, findings::Card::Doubt::inTwoSlots}) {
        auto serials = mappedIfPresent(shown, [&](CardAt each) {
            return each.card().doubt == doubt ? std::optional(std::string(each.card().id())) : std::nullopt;
        });
        sortUnique(serials);
        if (!serials.empty()) {
            section.blocks.emplace_back(Remark{
                Tone::unknown,
                (doubt == findings::Card::Doubt::sharesSerial
                     ? "Cards that share a serial are told apart by their UUIDs: "
                     : "A serial that is in two slots at once, or in listings that no date orders, is not "
                       "followed from one to the other: ") +
                    listed(mapped<Phrase>(firstOf(serials, 4), std::identity()), 4, serials.size()) + "."});
        }
    }
    if (const auto& inventory = *parts.inventory; inventory.unknownGpus > 0) {
        section.blocks.emplace_back(
            Remark{Tone::unknown, fmt::format("Neither a serial nor a UUID is given for {} of ",
                                              counted(inventory.unknownGpus, "GPU")) +
                                      parts.snapshot().list(inventory.nodesWithUnknownGpus) +
                                      ", so a swap there would not show."});
    }
    return section;
}

std::vector<Remark> coincidencesOf(const Parts& parts) {
    constexpr std::size_t mostTold = 3;
    auto remarks =
        mapped(firstOf(*parts.slowdowns, mostTold), [](const Slowdown& each) { return remarkOn(each); });
    append(remarks, mapped(firstOf(parts.sharedVersions, mostTold),
                           [](const SharedVersion& each) { return remarkOn(each); }));
    return remarks;
}

std::vector<Section> describe(const PartsPtr& parts, const Scope& scope, std::size_t mostListed) {
    const auto shown = shownOf(*parts, scope);
    auto cards = summaryOf(*parts, shown);
    auto faulty = cardTable(parts, filtered(shown, &CardAt::assessment));
    faulty.title = "Cards that have had a fault";
    if (faulty.rows > 0) {
        cards.blocks.emplace_back(faulty.cutTo(mostListed));
    }
    Section versions{"Versions and settings"};
    append(versions.blocks, coincidencesOf(*parts));
    for (const auto& table : {versionTable(parts, scope), changeTable(parts, scope)}) {
        if (table.rows > 0) {
            versions.blocks.emplace_back(table.cutTo(mostListed));
        }
    }
    return versions.blocks.empty() ? std::vector{std::move(cards)}
                                   : std::vector{std::move(cards), std::move(versions)};
}

std::vector<findings::Finding> findingsOf(const Parts& parts, const verdicts::Verdicts& verdicts) {
    std::vector<findings::Finding> found;
    const auto add = [&](const findings::Stay& stay, const Assessment& assessment, const Phrase& lead) {
        found.push_back({.remark = {termOf(assessment.action).tone, lead + sentencesOf(assessment)},
                         .page = page::hardware,
                         .focus = stay.node,
                         .proof = {.choices = {{pageChoices::hardwareItem, findings::keyOfCard(stay)}}}});
    };
    for (const auto& kind : parts.kinds) {
        for (const auto& [card, assessment] : kind.ofCards) {
            const CardAt own{&kind, card};
            if (!kind.faults.following(card).empty() && !isToldByVerdict(own.latestStay(), verdicts)) {
                add(own.latestStay(), assessment,
                    fmt::format("Card {}, last seen in ", own.card().id()) +
                        placeOf(own.latestStay(), parts.snapshot()) + ". ");
            }
        }
        std::ranges::for_each(kind.ofSlots, [&](const auto& slot) { add(*slot.first, slot.second, ""); });
    }
    for (const auto& remark : coincidencesOf(parts)) {
        found.push_back({.remark = remark,
                         .page = page::hardware,
                         .proof = {.choices = {{pageChoices::hardwareItem, pageChoices::versionsItem}}}});
    }
    return found;
}

std::vector<WorkItem> workOf(const Parts& parts, const Scope& scope) {
    const ScopeFilter filter(scope, parts.snapshot());
    std::vector<WorkItem> items;
    const auto add = [&](const findings::Stay& stay, const Assessment& assessment, std::string_view serial,
                         std::string_view remark) {
        if (assessment.action <= NodeAction::retest && filter.has(stay.node)) {
            items.push_back({assessment.action, stay.node, parts.snapshot().host(stay.node),
                             stay.slot().label().append(remark), std::string(serial),
                             std::string(assessment.fault), assessment.advice, findings::keyOfCard(stay)});
        }
    };
    for (const auto& kind : parts.kinds) {
        for (const auto& [card, assessment] : kind.ofCards) {
            const CardAt own{&kind, card};
            add(own.latestStay(), assessment, own.card().id(),
                own.latestStay().successor != nullptr ? ", since taken out" : "");
        }
        std::ranges::for_each(kind.ofSlots,
                              [&](const auto& slot) { add(*slot.first, slot.second, "", ", the slot"); });
    }
    sortWork(items, parts.snapshot());
    return items;
}

std::vector<WorkItem> allWorkOf(const Parts& parts, const fabric::Diagnosis& fabric, const Scope& scope) {
    auto items = workOf(parts, scope);
    append(items, fabric::workOf(fabric.judgement, fabric::shownOf(fabric, scope)));
    sortWork(items, parts.snapshot());
    return items;
}

} // namespace faultline::parts
