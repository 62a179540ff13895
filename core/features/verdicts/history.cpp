#include "core/features/verdicts/history.h"

#include "core/base/ranges.h"
#include "core/features/verdicts/reasons.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::verdicts {
namespace {

Value termOfClosing(const Episode& episode) {
    static constexpr std::array<std::string_view, 6> keys = {"test", "work", "quiet",
                                                             "age",  "life", "source"};
    return episode.closing ? Value(keys.at(indexOf(episode.closing->by))) : Value();
}

std::string titleOfEpisode(const Episode& episode) {
    const auto& part = episode.subject().part;
    return std::string(episode.title()) + (part.isNode() ? "" : ", " + part.label());
}

std::string openingOf(const Episode& episode) {
    return episode.first().when.time ? displayWhen(episode.first().when) : "no date";
}

/// When it was closed, where that is known, and by what.
Phrase closingOf(const Episode& episode) {
    if (!episode.closing) {
        return "still open";
    }
    const auto& [by, time, observation] = *episode.closing;
    const auto when =
        !time ? "" : (observation != nullptr ? displayWhen(observation->when) : displayTime(*time)) + " ";
    return when + "by " + closerOf(episode);
}

} // namespace

std::vector<const Episode*> faultHistoryOf(const Verdict& verdict) {
    std::vector<const Episode*> history;
    for (const auto& episode : verdict.history) {
        if (episode.counts) {
            history.push_back(&episode);
        }
    }
    std::ranges::stable_sort(
        history, {}, [](const Episode* each) { return each->first().when.time.value_or(Time::max()); });
    return history;
}

Table historyTable(const VerdictsPtr& verdicts, std::span<const Verdict* const> nodes) {
    using V = const Verdict&;
    using E = const Episode&;
    const auto rows = std::make_shared<std::vector<std::pair<const Verdict*, const Episode*>>>();
    for (const auto* verdict : nodes) {
        std::ranges::for_each(faultHistoryOf(*verdict),
                              [&](const Episode* each) { rows->emplace_back(verdict, each); });
    }
    const auto of = [verdicts, rows](auto cell) {
        return [verdicts, rows, cell](std::size_t row) -> Value {
            return cell(*(*rows)[row].first, *(*rows)[row].second);
        };
    };
    const auto* all = verdicts.get();
    using enum Audience;
    return {"Fault history",
            rows->size(),
            {{"node", "Node", of([all](V v, E) { return all->hostOf(v); })},
             {"fault", "Fault", of([](V, E e) { return e.fault().id; }), 0, programs},
             {"title", "Fault", of([](V, E e) { return titleOfEpisode(e); }), 0, people},
             {"class", "Class", of([](V, E e) { return termOf(e.faultClass); })},
             {"part", "Part", of([](V, E e) { return textOrNull(e.subject().part.label()); }), 0, programs},
             {"serial", "Serial", of([](V, E e) { return textOrNull(e.subject().serial); }), 0, programs},
             {"opened", "Opened", of([](V, E e) { return e.first().when.time; }), 0, programs},
             {"opened", "Opened", of([](V, E e) { return openingOf(e); }), 0, people},
             {"last_seen", "Last seen",
              of([](V, E e) { return e.last().when.isDate() ? e.last().when.time : e.last().when.end(); }), 0,
              programs},
             {"open", "Open", of([](V, E e) { return e.isOpen(); }), 0, programs},
             {"closed", "Closed", of([](V, E e) { return e.closing ? e.closing->time : std::nullopt; }), 0,
              programs},
             {"closed",
              "Closed",
              of([](V, E e) { return closingOf(e); }),
              0,
              people,
              {},
              Column::Look::stretched},
             {"closed_by", "Closed by", of([](V, E e) { return termOfClosing(e); }), 0, programs},

             {"action", "Asks for",
              of([](V v, E e) { return v.isReason(e) ? Value(termOf(*e.action)) : Value(); })},
             {"text", "What", of([](V v, E e) { return accountOf(v, e).text; }), 0, programs}},
            [rows](std::size_t row) {
                const auto node = (*rows)[row].first->node;
                return node == noNode ? Ref() : Ref(node);
            }};
}

Table historyTable(const VerdictsPtr& verdicts) {
    auto nodes = mapped<const Verdict*>(verdicts->shown, [&](auto at) { return &verdicts->all[at]; });
    return historyTable(verdicts, nodes);
}

Facts historyFacts(const Verdict& verdict) {
    constexpr std::size_t mostListed = 8;
    const auto history = faultHistoryOf(verdict);
    Facts facts{history.size() > mostListed
                    ? fmt::format("Fault history (the last {} of {})", mostListed, history.size())
                    : "Fault history",
                {},
                Facts::Layout::list};
    for (const auto* episode : std::span(history).last(std::min(history.size(), mostListed))) {
        facts.items.push_back({titleOfEpisode(*episode),
                               fmt::format("opened {}; {}{}", openingOf(*episode),
                                           episode->closing ? "closed " : "", closingOf(*episode).text())});
    }
    return facts;
}

} // namespace faultline::verdicts
