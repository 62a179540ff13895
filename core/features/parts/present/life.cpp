// One card, from slot to slot.
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/features/parts/present/describe.h"

#include <fmt/format.h>

#include <set>

namespace faultline::parts {
namespace {

std::vector<const findings::Stay*> staysOf(CardAt card) {
    return mapped(card.card().stays, [&](std::uint32_t at) { return &card.kind->cards->stays()[at]; });
}

void addAssessment(Section& section, const Assessment& assessment) {
    section.blocks.emplace_back(
        Remark{assessment.action == NodeAction::healthy ? Tone::plain : termOf(assessment.action).tone,
               assessment.text});
    if (!assessment.advice.empty()) {
        section.blocks.emplace_back(Remark{Tone::accent, "To do: " + assessment.advice});
    }
}

} // namespace

Phrase textOfStay(const findings::Stay& stay, const Snapshot& snapshot) {
    const auto dateOf = [](const findings::Sighting* seen) {
        return seen->when.time ? displayDate(*seen->when.time) : "";
    };
    const auto first = dateOf(stay.first);
    const auto last = dateOf(stay.last);
    return placeOf(stay, snapshot) + (first.empty() ? "" : ", " + first) +
           (last == first ? "" : " to " + last);
}

std::string doubtOf(const findings::Card& card) {
    static constexpr std::array texts = {"", "Another card has the same serial, and another UUID.",
                                         "It is listed in another slot too, at the same time or in no known "
                                         "order, so it is not followed from one to the other."};
    return texts.at(indexOf(card.doubt));
}

Table resultsOf(const Parts& parts, CardAt card) {
    const auto& snapshot = parts.snapshot();
    const auto& context = *parts.inventory->context;
    const auto stays = staysOf(card);
    std::vector<std::pair<std::optional<Time>, Value::List>> rows;
    for (const auto& [metric, readings] : card.kind->kind == Subject::Kind::gpu
                                              ? snapshot.records().measurements
                                              : std::span<const Measurements>()) {
        for (const auto& reading : readings) {
            if (reading.gpu == GpuId::none ||
                std::ranges::count(stays, reading.node, &findings::Stay::node) == 0 ||
                !context.times.has(reading.time)) {
                continue;
            }
            const auto& gpu = snapshot.gpu(reading.gpu);
            const auto when = whenOf(snapshot, reading.time, reading.evidence);
            auto subject = context.gpus.subjectOf(reading.node,
                                                  Part::gpu(gpu.bus.empty() ? gpu.label() : gpu.bus), when);
            if (!gpu.serial.empty() || !gpu.uuid.empty()) {
                subject = {subject.node, subject.part, gpu.serial, gpu.uuid};
            }
            if (const auto* stay = card.kind->cards->stayOf(subject, when);
                stay != nullptr && stay->card == card.at) {
                rows.push_back({reading.time,
                                {reading.time, snapshot.host(reading.node), metric.name, reading.value,
                                 textOrNull(metric.unit)}});
            }
        }
    }
    std::ranges::stable_sort(rows, {}, [](const auto& row) { return row.first.value_or(Time::max()); });
    return tableOf(
        "Its results",
        {{"time", "Time"}, {"node", "Node"}, {"test", "Test"}, {"value", "Value"}, {"unit", "Unit"}},
        valuesOf(std::move(rows)), 1);
}

Section describeCard(const Parts& parts, CardAt card) {
    constexpr std::size_t mostResults = 12;
    const auto& snapshot = parts.snapshot();
    const auto& own = card.card();
    const auto action = termOf(card.kind->actionOf(card.at));
    Facts facts{"",
                {{"Action", std::string(action.label), action.tone},
                 {"Model", std::string(own.model)},
                 {"UUID", std::string(own.serial.empty() ? "" : own.uuid)}}};
    std::erase_if(facts.items, [](const Fact& fact) { return fact.value.empty(); });
    Section section{fmt::format("{} {}", termOf(card.kind->kind).label, own.id()), {std::move(facts)}};
    const auto* assessment = card.assessment();
    if (assessment != nullptr) {
        addAssessment(section, *assessment);
    }
    if (const auto doubt = doubtOf(own); !doubt.empty()) {
        section.blocks.emplace_back(Remark{Tone::unknown, doubt});
    }
    for (const auto* stay : staysOf(card)) {
        section.blocks.emplace_back(
            Remark{Tone::plain, "In " + textOfStay(*stay, snapshot) +
                                    (stay->successor != nullptr ? ", and then taken out." : ".")});
        for (const auto& [slot, ofSlot] : card.kind->ofSlots) {
            if (slot->isInSlotOf(*stay)) {
                addAssessment(section, ofSlot);
            }
        }
    }
    section.blocks.emplace_back(
        resultsOf(parts, card).rankedFromEnd("Its latest results").cutTo(mostResults));
    for (const auto place :
         assessment != nullptr ? assessment->evidence : std::vector{card.latestStay().last->evidence}) {
        section.blocks.emplace_back(snapshot.quote(place));
    }
    return section;
}

Figure lifeFigure(const Parts& parts, CardAt card) {
    const auto& snapshot = parts.snapshot();
    const auto stays = staysOf(card);
    Lanes lanes;
    std::vector<Phrase> texts;
    std::optional<Period> span;
    const auto add = [&](const findings::Stay* stay, const When& from, const When& to, Tone tone,
                         Phrase text) {
        if (from.time && to.time) {
            widen(span, {*from.time, *to.time});
            lanes.bars.push_back(
                {.row = static_cast<std::uint32_t>(std::ranges::find(stays, stay) - stays.begin()),
                 .from = secondsOf(*from.time),
                 .to = secondsOf(*to.time),
                 .tone = tone,
                 .item = {stay->node, static_cast<std::uint32_t>(texts.size())},
                 .prominent = tone != Tone::good});
            texts.push_back(std::move(text));
        }
    };
    for (const auto* stay : stays) {
        lanes.rows.push_back({snapshot.name(stay->node), {stay->node}});
        add(stay, stay->first->when, stay->last->when, Tone::good,
            "Listed in " + textOfStay(*stay, snapshot));
    }
    for (const auto& [stay, observation, isTelling, isOfNode] : card.kind->faults.of(card.at)) {
        add(stay, observation->when, observation->when, isTelling ? Tone::bad : Tone::notice,
            observation->fault->title + " in " + placeOf(*stay, snapshot));
    }
    Figure figure{.title = fmt::format("The life of {}", card.card().id()),
                  .legend = {{Tone::good, "Listed"}, {Tone::bad, "Fault"}}};
    if (!span) {
        figure.absence = "Its listings have no dates.";
        return figure;
    }
    const auto margin = std::max(secondsOf(span->length()) / 20, 3600.0);
    lanes.x = {.label = "Time",
               .min = secondsOf(span->start) - margin,
               .max = secondsOf(span->end) + margin,
               .scale = Axis::Scale::time};
    figure.body = std::move(lanes);
    figure.explain = [texts = std::move(texts)](std::uint32_t key) { return texts.at(key); };
    return figure;
}

std::vector<Section> describeCardsOf(const Parts& parts, NodeId node) {
    Section section{"Cards"};
    for (const auto& kind : parts.kinds) {
        std::set<std::uint32_t> told;
        for (const auto& stay : kind.cards->staysIn(node)) {
            const CardAt card{&kind, stay.card};
            if ((card.assessment() == nullptr && card.card().stays.size() == 1 &&
                 stay.successor == nullptr) ||
                !told.insert(stay.card).second) {
                continue;
            }
            const auto life = mapped(staysOf(card), [&](const findings::Stay* each) {
                return textOfStay(*each, parts.snapshot());
            });
            auto text = Phrase(fmt::format("{} {}: ", termOf(kind.kind).label, card.card().id()));
            for (const auto& each : life) {
                text += &each == life.data() ? each : "; then " + each;
            }
            section.blocks.emplace_back(Remark{
                Tone::plain, text + (card.latestStay().successor != nullptr ? "; then taken out." : ".")});
            if (const auto* assessment = card.assessment()) {
                addAssessment(section, *assessment);
            }
        }
        for (const auto& [stay, assessment] : kind.ofSlots) {
            if (stay->node == node) {
                addAssessment(section, assessment);
            }
        }
    }
    return section.blocks.empty() ? std::vector<Section>() : std::vector{std::move(section)};
}

} // namespace faultline::parts
