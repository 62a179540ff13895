#include "core/features/prediction/preludes.h"

#include "core/stats/counts.h"
#include "core/stats/random.h"

namespace faultline::prediction {
namespace {

constexpr double leastLift = 3;
// These bound the time that training takes, whatever the size of the logs.
constexpr std::size_t mostPreludes = 2000;
constexpr std::size_t mostOrdinary = 1500;
constexpr std::size_t mostTelling = 300;

/// A window for each wanted node that has lines in the period.
template <typename IsWanted>
std::vector<Passage> passagesIn(const Past& past, const Period& period, IsWanted isWanted) {
    const auto& log = past.log();
    std::vector<std::tuple<NodeId, TemplateId, LogRow>> lines;
    for (const auto row : log.between(period.start, period.end)) {
        if (log.node(row) != noNode && isWanted(log.node(row)) && !log.kind(row).continues) {
            lines.emplace_back(log.node(row), past.phraseAt(row), row);
        }
    }
    std::ranges::sort(lines);
    std::vector<Passage> passages;
    for (const auto& [node, phrase, row] : lines) {
        if (passages.empty() || passages.back().node != node) {
            passages.push_back({node, period.end});
        }
        if (auto& sayings = passages.back().sayings; sayings.empty() || sayings.back().phrase != phrase) {
            sayings.push_back({phrase, row});
        }
    }
    return passages;
}

/// Cuts the training period into horizons, and visits every wanted node's window in each.
template <typename Visitor>
void forEachPassage(const Preludes& preludes, const std::vector<bool>& wanted, Visitor visit) {
    const auto& period = preludes.past->period;
    for (auto start = period.start; start <= period.end; start += preludes.horizon) {
        const Period slot{start, std::min(start + preludes.horizon - Duration(1), period.end)};
        std::ranges::for_each(
            passagesIn(*preludes.past, slot, [&](NodeId node) { return wanted[indexOf(node)]; }), visit);
    }
}

void measureChances(Preludes& preludes, const std::vector<bool>& wanted) {
    double slots = 0;
    const auto& cadences = preludes.past->outages->activity->cadences;
    for (std::size_t node = 0; node < cadences.size(); ++node) {
        if (wanted[node] && !cadences[node].rows.empty()) {
            slots += 1 + (secondsOf(cadences[node].watched.length()) / secondsOf(preludes.horizon));
        }
    }
    preludes.chances.resize(preludes.past->phrases.texts.size());
    forEachPassage(preludes, wanted, [&](const Passage& passage) {
        for (const auto& saying : passage.sayings) {
            preludes.chances[indexOf(saying.phrase)] += 1 / std::max(slots, 1.0);
        }
    });
}

/// Drops the phrases that are too common to stand out even if they came before every failure.
void dropRoutine(Passage& passage, const Preludes& preludes) {
    std::erase_if(passage.sayings, [&](const auto& saying) {
        return preludes.chances[indexOf(saying.phrase)] * leastLift > 1;
    });
}

void sampleOrdinary(Preludes& preludes, const std::vector<bool>& wanted) {
    stats::Random random(1);
    std::size_t seen = 0;
    forEachPassage(preludes, wanted, [&](Passage& passage) {
        dropRoutine(passage, preludes);
        if (passage.sayings.size() < 2) {
            return;
        }
        if (++seen <= mostOrdinary) {
            preludes.ordinary.push_back(std::move(passage));
        } else if (const auto place = random.below(seen); place < mostOrdinary) {
            preludes.ordinary[place] = std::move(passage);
        }
    });
}

void findTelling(Preludes& preludes) {
    std::vector<std::size_t> counts(preludes.chances.size());
    for (const auto& passage : preludes.beforeFailures) {
        std::ranges::for_each(passage.sayings, [&](const auto& saying) { ++counts[indexOf(saying.phrase)]; });
    }
    std::vector<std::pair<double, TemplateId>> ranked;
    for (std::size_t at = 0; at < counts.size(); ++at) {
        if (counts[at] < preludes.leastSupport()) {
            continue;
        }
        const auto phrase = idAt<TemplateId>(at);
        if (const auto chance = preludes.surprise(phrase, counts[at], preludes.beforeFailures.size())) {
            ranked.emplace_back(*chance, phrase);
        }
    }
    std::ranges::sort(ranked);
    for (const auto& [chance, phrase] : std::span(ranked).first(std::min(ranked.size(), mostTelling))) {
        preludes.telling.push_back(phrase);
    }
}

} // namespace

std::optional<LogRow> Passage::find(TemplateId phrase) const {
    const auto found = std::ranges::lower_bound(sayings, phrase, {}, &Saying::phrase);
    return found != sayings.end() && found->phrase == phrase ? std::optional(found->row) : std::nullopt;
}

std::optional<double> Preludes::surprise(TemplateId phrase, std::size_t count, std::size_t passages) const {
    // A lenient level, since a chain must also pass the backtest.
    constexpr double level = 0.01;
    const double chance = chances[indexOf(phrase)];
    if (static_cast<double>(count) < leastLift * chance * static_cast<double>(passages)) {
        return std::nullopt;
    }
    const double tail = stats::binomialTail(count, passages, chance);
    return tail <= level ? std::optional(tail) : std::nullopt;
}

Preludes gatherPreludes(const Past& past, const AlarmClassifier& classifier,
                        std::span<const NodeId> services) {
    Preludes preludes{&past, classifier.horizon(), !services.empty()};
    std::vector<bool> wanted(past.log().snapshot->nodeCount(), services.empty());
    std::ranges::for_each(services, [&](NodeId node) { wanted[indexOf(node)] = true; });
    std::vector<failures::OutageAt> failed;
    std::ranges::copy_if(classifier.failures(), std::back_inserter(failed),
                         [&](auto at) { return wanted[indexOf(past.outages->all[at].node)]; });
    if (failed.empty()) {
        return preludes;
    }
    measureChances(preludes, wanted);
    sampleOrdinary(preludes, wanted);
    for (const auto at : std::span(failed).last(std::min(failed.size(), mostPreludes))) {
        const auto& failure = past.outages->all[at];
        auto own = passagesIn(past, {failure.start - preludes.horizon, failure.start},
                              [&](NodeId node) { return node == failure.node; });
        preludes.beforeFailures.push_back(own.empty() ? Passage{failure.node, failure.start}
                                                      : std::move(own[0]));
        dropRoutine(preludes.beforeFailures.back(), preludes);
    }
    findTelling(preludes);
    return preludes;
}

} // namespace faultline::prediction
