#include "core/features/prediction/training_data.h"

#include "core/base/ranges.h"
#include "core/stats/counts.h"
#include "core/stats/random.h"

namespace faultline::prediction {
namespace {

constexpr double leastLift = 3;
// These bound the time that training takes, whatever the size of the logs.
constexpr std::size_t mostFailures = 2000;
constexpr std::size_t mostOrdinary = 1500;
constexpr std::size_t mostPredictive = 300;

/// A window for each wanted node that has lines in the period.
template <typename IsWanted>
std::vector<Window> windowsIn(const Past& past, const Period& period, IsWanted isWanted) {
    const auto& log = past.log();
    std::vector<std::tuple<NodeId, TemplateId, LogRow>> lines;
    for (const auto row : log.between(period.start, period.end)) {
        if (log.node(row) != noNode && isWanted(log.node(row)) && log.kind(row).isMessageOfSystem()) {
            lines.emplace_back(log.node(row), past.phraseAt(row), row);
        }
    }
    std::ranges::sort(lines);
    std::vector<Window> windows;
    for (const auto& [node, phrase, row] : lines) {
        if (windows.empty() || windows.back().node != node) {
            windows.push_back({node, period.end});
        }
        if (auto& occurrences = windows.back().occurrences;
            occurrences.empty() || occurrences.back().phrase != phrase) {
            occurrences.push_back({phrase, row});
        }
    }
    return windows;
}

/// Cuts the training period into horizons, and visits every wanted node's window in each.
template <typename Visitor>
void forEachWindow(const TrainingData& data, const std::vector<bool>& wanted, Visitor visit) {
    const auto& period = data.past->period;
    for (auto start = period.start; start <= period.end; start += data.horizon) {
        const Period slot{start, std::min(start + data.horizon - Duration(1), period.end)};
        std::ranges::for_each(windowsIn(*data.past, slot, [&](NodeId node) { return wanted[indexOf(node)]; }),
                              visit);
    }
}

void measureChances(TrainingData& data, const std::vector<bool>& wanted) {
    double slots = 0;
    const auto& cadences = data.past->outages->activity->cadences;
    for (std::size_t node = 0; node < cadences.size(); ++node) {
        if (wanted[node] && !cadences[node].rows.empty()) {
            slots += 1 + (secondsOf(cadences[node].watched.length()) / secondsOf(data.horizon));
        }
    }
    data.chances.resize(data.past->phrases.size());
    forEachWindow(data, wanted, [&](const Window& window) {
        for (const auto& occurrence : window.occurrences) {
            data.chances[indexOf(occurrence.phrase)] += 1 / std::max(slots, 1.0);
        }
    });
}

/// Drops the phrases that are too common to stand out even if they came before every failure.
void dropRoutine(Window& window, const TrainingData& data) {
    std::erase_if(window.occurrences, [&](const auto& occurrence) {
        return data.chances[indexOf(occurrence.phrase)] * leastLift > 1;
    });
}

void sampleOrdinary(TrainingData& data, const std::vector<bool>& wanted) {
    stats::Random random(1);
    std::size_t seen = 0;
    forEachWindow(data, wanted, [&](Window& window) {
        dropRoutine(window, data);
        if (window.occurrences.size() < 2) {
            return;
        }
        if (++seen <= mostOrdinary) {
            data.ordinary.push_back(std::move(window));
        } else if (const auto place = random.below(seen); place < mostOrdinary) {
            data.ordinary[place] = std::move(window);
        }
    });
}

void findPredictive(TrainingData& data) {
    std::vector<std::size_t> counts(data.chances.size());
    for (const auto& window : data.beforeFailures) {
        std::ranges::for_each(window.occurrences,
                              [&](const auto& occurrence) { ++counts[indexOf(occurrence.phrase)]; });
    }
    std::vector<std::pair<double, TemplateId>> ranked;
    for (std::size_t at = 0; at < counts.size(); ++at) {
        if (counts[at] < data.leastSupport()) {
            continue;
        }
        const auto phrase = idAt<TemplateId>(at);
        if (const auto chance = data.pValue(phrase, counts[at], data.beforeFailures.size())) {
            ranked.emplace_back(*chance, phrase);
        }
    }
    std::ranges::sort(ranked);
    data.predictive = mapped(firstOf(ranked, mostPredictive), [](const auto& each) { return each.second; });
}

} // namespace

std::optional<LogRow> Window::find(TemplateId phrase) const {
    const auto found = std::ranges::lower_bound(occurrences, phrase, {}, &Occurrence::phrase);
    return found != occurrences.end() && found->phrase == phrase ? std::optional(found->row) : std::nullopt;
}

std::optional<double> TrainingData::pValue(TemplateId phrase, std::size_t count, std::size_t windows) const {
    // A lenient level, since a chain must also pass the backtest.
    constexpr double level = 0.01;
    const double chance = chances[indexOf(phrase)];
    if (static_cast<double>(count) < leastLift * chance * static_cast<double>(windows)) {
        return std::nullopt;
    }
    const double tail = stats::binomialTail(count, windows, chance);
    return tail <= level ? std::optional(tail) : std::nullopt;
}

TrainingData gatherTrainingData(const Past& past, const AlarmClassifier& classifier,
                                std::span<const NodeId> services) {
    TrainingData data{&past, classifier.horizon(), !services.empty()};
    std::vector<bool> wanted(past.log().snapshot->nodeCount(), services.empty());
    std::ranges::for_each(services, [&](NodeId node) { wanted[indexOf(node)] = true; });
    const auto failed =
        filtered(classifier.failures(), [&](auto at) { return wanted[indexOf(past.outages->all[at].node)]; });
    if (failed.empty()) {
        return data;
    }
    measureChances(data, wanted);
    sampleOrdinary(data, wanted);
    for (const auto at : std::span(failed).last(std::min(failed.size(), mostFailures))) {
        const auto& failure = past.outages->all[at];
        auto own = windowsIn(past, {failure.start - data.horizon, failure.start},
                             [&](NodeId node) { return node == failure.node; });
        data.beforeFailures.push_back(own.empty() ? Window{failure.node, failure.start} : std::move(own[0]));
        dropRoutine(data.beforeFailures.back(), data);
    }
    findPredictive(data);
    return data;
}

} // namespace faultline::prediction
