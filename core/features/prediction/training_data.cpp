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

/// Routine phrases are too common to stand out even if they came before every failure.
bool isRoutine(const TrainingData& data, TemplateId phrase) {
    return data.chances[indexOf(phrase)] * leastLift > 1;
}

Window windowOf(const TrainingData& data, NodeId node, const Period& period) {
    Window window{node, period.end};
    auto& occurrences = window.occurrences;
    for (const auto& line : data.past->lines.within(node, period)) {
        if (const auto phrase = data.past->phrases.ofShape[line.shape]; !isRoutine(data, phrase)) {
            occurrences.push_back({phrase, line.row});
        }
    }
    std::ranges::stable_sort(occurrences, {}, &Window::Occurrence::phrase);
    occurrences.erase(std::ranges::unique(occurrences, {}, &Window::Occurrence::phrase).begin(),
                      occurrences.end());
    occurrences.shrink_to_fit();
    return window;
}

/// One node in one of the horizons that the training period is cut into.
struct Slot {
    Time start;
    NodeId node{};

    auto operator<=>(const Slot&) const = default;
};

/// Visits each slot in which the nodes have lines, with its phrases, each of them once.
void forEachSlot(const TrainingData& data, std::span<const NodeId> nodes, auto visit) {
    const auto& past = *data.past;
    std::vector<TemplateId> phrases;
    // For each phrase, the number of the last slot that had it.
    std::vector<std::size_t> lastSlots(past.phrases.size());
    std::size_t number = 0;
    for (const auto node : nodes) {
        const auto lines = past.lines.of(node);
        for (auto line = lines.begin(); line != lines.end();) {
            const auto start = line->time - ((line->time - past.period.start) % data.horizon);
            phrases.clear();
            for (++number; line != lines.end() && line->time < start + data.horizon; ++line) {
                const auto phrase = past.phrases.ofShape[line->shape];
                if (std::exchange(lastSlots[indexOf(phrase)], number) != number) {
                    phrases.push_back(phrase);
                }
            }
            visit(Slot{start, node}, phrases);
        }
    }
}

void measureChances(TrainingData& data, std::span<const NodeId> nodes) {
    double slots = 0;
    for (const auto node : nodes) {
        if (const auto& cadence = data.past->outages->activity->cadence(node); !cadence.rows.empty()) {
            slots += 1 + (secondsOf(cadence.watched.length()) / secondsOf(data.horizon));
        }
    }
    const double share = 1 / std::max(slots, 1.0);
    data.chances.resize(data.past->phrases.size());
    forEachSlot(data, nodes, [&](Slot, std::span<const TemplateId> phrases) {
        std::ranges::for_each(phrases, [&](TemplateId phrase) { data.chances[indexOf(phrase)] += share; });
    });
}

void sampleOrdinary(TrainingData& data, std::span<const NodeId> nodes) {
    std::vector<Slot> slots;
    forEachSlot(data, nodes, [&](Slot slot, std::span<const TemplateId> phrases) {
        if (countIf(phrases, [&](TemplateId phrase) { return !isRoutine(data, phrase); }) >= 2) {
            slots.push_back(slot);
        }
    });
    std::ranges::sort(slots);
    // Reservoir sampling, with the reservoir at the front.
    stats::Random random(1);
    for (auto at = mostOrdinary; at < slots.size(); ++at) {
        if (const auto place = random.below(at + 1); place < mostOrdinary) {
            slots[place] = slots[at];
        }
    }
    data.ordinary = mapped(firstOf(slots, mostOrdinary), [&](const Slot& slot) {
        const auto end = std::min(slot.start + data.horizon - Duration(1), data.past->period.end);
        return windowOf(data, slot.node, {slot.start, end});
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
    const auto nodes =
        indexesWhere<NodeId>(wanted.size(), [&](NodeId node) -> bool { return wanted[indexOf(node)]; });
    measureChances(data, nodes);
    sampleOrdinary(data, nodes);
    for (const auto at : std::span(failed).last(std::min(failed.size(), mostFailures))) {
        const auto& failure = past.outages->all[at];
        data.beforeFailures.push_back(
            windowOf(data, failure.node, {failure.start - data.horizon, failure.start}));
    }
    findPredictive(data);
    return data;
}

} // namespace faultline::prediction
