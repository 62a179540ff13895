#include "core/features/prediction/topics.h"

#include "core/base/ranges.h"

#include <cmath>
#include <map>

namespace faultline::prediction {
namespace {

using namespace std::chrono_literals;

/// How far apart a job's record and a line of one event may lie: 15 ms, or the coarser time resolution.
Duration joinTolerance(const Log& log) {
    const auto startOf = [](const auto& job) { return job.start.value_or(Time()); };
    const auto timeOf = [&](LogRow row) { return log.clockTime(row); };
    for (const Duration unit : {Duration(1min), Duration(1s)}) {
        const auto isWhole = [&](Time time) { return time.time_since_epoch() % unit == 0us; };
        if (std::ranges::all_of(log.snapshot->records().jobs, isWhole, startOf) ||
            std::ranges::all_of(log.rowsOnClock(), isWhole, timeOf)) {
            return unit;
        }
    }
    return 15ms;
}

class Corpus {
public:
    explicit Corpus(const TrainingData& data)
        : data_(&data), tolerance_(joinTolerance(data.past->log())), isPredictive_(data.chances.size()) {
        std::ranges::for_each(data.predictive,
                              [&](TemplateId phrase) { isPredictive_[indexOf(phrase)] = true; });
        for (const auto* windows : {&data.beforeFailures, &data.ordinary}) {
            std::ranges::for_each(*windows, [&](const Window& window) { add(window); });
        }
        uses.resize(texts.size());
        for (const auto& document : documents) {
            std::ranges::for_each(document.words, [&](auto word) { ++uses[word]; });
        }
    }

    /// The documents of the windows before failures come first.
    std::vector<stats::Document> documents;
    /// For each document, how many of its first words are predictive phrases.
    std::vector<std::size_t> predictiveWords;
    // These are indexed by word.
    std::vector<std::string> texts;
    std::vector<std::size_t> uses;

private:
    std::uint32_t wordOf(const std::string& text) {
        const auto [entry, added] = words_.try_emplace(text, static_cast<std::uint32_t>(texts.size()));
        if (added) {
            texts.push_back(text);
        }
        return entry->second;
    }

    void add(const Window& window) {
        constexpr std::size_t mostWords = 32;
        const auto& period = data_->past->period;
        auto occurrences = window.occurrences;
        const auto isPredictive = [&](const Window::Occurrence& occurrence) -> bool {
            return isPredictive_[indexOf(occurrence.phrase)];
        };
        std::ranges::stable_partition(occurrences, isPredictive);
        occurrences.resize(std::min(occurrences.size(), mostWords));
        predictiveWords.push_back(static_cast<std::size_t>(std::ranges::count_if(occurrences, isPredictive)));
        documents.push_back({secondsOf(window.end - period.start) / secondsOf(period.length())});
        for (const auto& occurrence : occurrences) {
            documents.back().words.push_back(wordOf(data_->past->phrases.text(occurrence.phrase)));
        }
        joinJobs(window);
    }

    void joinJobs(const Window& window) {
        const auto& log = data_->past->log();
        auto& words = documents.back().words;
        const auto join = [&](std::optional<Time> time, const std::string& text) {
            const auto isThen = [&](const Window::Occurrence& occurrence) {
                return std::chrono::abs(log.clockTime(occurrence.row) - *time) <= tolerance_;
            };
            if (time && std::ranges::any_of(window.occurrences, isThen) &&
                std::ranges::count(words, wordOf(text)) == 0) {
                words.push_back(wordOf(text));
            }
        };
        const Period around{window.end - data_->horizon - tolerance_, window.end + tolerance_};
        data_->past->outages->activity->jobs.during(window.node, around, [&](const auto& allocation) {
            const auto& job = log.snapshot->records().jobs[allocation.job];
            join(job.start, "(a job starts)");
            join(job.end, job.state.empty() ? "(a job ends)" : "(a job ends: " + job.state + ")");
        });
    }

    const TrainingData* data_;
    Duration tolerance_;
    std::vector<bool> isPredictive_;
    std::map<std::string, std::uint32_t> words_;
};

Topic summaryOf(const stats::Topic& fitted, const Corpus& corpus, double allWords) {
    constexpr std::size_t mostPhrases = 8;
    constexpr double leastShare = 0.005;
    Topic topic{.weight = static_cast<double>(fitted.total) / allWords, .when = fitted.when};
    // Weighted by exclusivity, or the common phrases of a topic's days would outrank its own.
    const auto order = sortedIndexes(fitted.counts.size(), std::greater(), [&](auto word) {
        return std::pow(fitted.counts[word], 2) / static_cast<double>(corpus.uses[word]);
    });
    for (const auto word : firstOf(order, mostPhrases)) {
        const double share = fitted.counts[word] / std::max(static_cast<double>(fitted.total), 1.0);
        if (share >= leastShare || topic.phrases.empty()) {
            topic.phrases.emplace_back(corpus.texts[word], share);
        }
    }
    return topic;
}

} // namespace

std::vector<Topic> findTopics(const TrainingData& data, std::size_t most) {
    // With too few documents for each topic, every failure would become a topic of its own.
    constexpr std::size_t leastDocuments = 15;
    const Corpus corpus(data);
    if (corpus.texts.empty()) {
        return {};
    }
    const auto count = std::min(most, std::max<std::size_t>(corpus.documents.size() / leastDocuments, 2));
    const auto fit = stats::fitTopics(corpus.documents, {.topics = count});
    const auto allWords = static_cast<double>(sumOf(fit.topics, &stats::Topic::total));
    auto topics = mapped(fit.topics, [&](const auto& fitted) { return summaryOf(fitted, corpus, allWords); });
    for (std::size_t failure = 0; failure < data.beforeFailures.size(); ++failure) {
        std::vector<std::size_t> votes(count);
        std::ranges::for_each(std::span(fit.topicOfWord[failure]).first(corpus.predictiveWords[failure]),
                              [&](auto topic) { ++votes[topic]; });
        if (const auto best = std::ranges::max_element(votes); *best > 0) {
            topics[static_cast<std::size_t>(best - votes.begin())].failures.push_back(failure);
        }
    }
    std::erase_if(topics, [](const Topic& topic) { return topic.weight == 0; });
    std::ranges::stable_sort(topics, std::greater(), [](const Topic& topic) {
        return std::pair(topic.failures.size(), topic.weight);
    });
    return topics;
}

} // namespace faultline::prediction
