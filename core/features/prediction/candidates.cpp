#include "core/features/prediction/candidates.h"

#include "core/base/ranges.h"
#include "core/stats/summary.h"

#include <cmath>
#include <map>
#include <set>

namespace faultline::prediction {
namespace {

using namespace std::chrono_literals;
using Windows = std::vector<const Window*>;
using Phrases = std::vector<TemplateId>;

/// The phrases that are in at least half of the windows, significantly often. Sorted by id.
Phrases commonPhrases(const TrainingData& data, const Windows& windows, std::size_t leastCount) {
    std::map<TemplateId, std::size_t> counts;
    for (const auto* window : windows) {
        std::ranges::for_each(window->occurrences,
                              [&](const auto& occurrence) { ++counts[occurrence.phrase]; });
    }
    Phrases common;
    for (const auto& [phrase, count] : counts) {
        if (count >= leastCount && count * 2 >= windows.size() &&
            data.pValue(phrase, count, windows.size())) {
            common.push_back(phrase);
        }
    }
    return common;
}

/// Builds a chain from some phrases, with the order and the delays that they have in some windows.
class ChainBuilder {
public:
    ChainBuilder(const TrainingData& data, const Windows& windows) : data_(&data), windows_(&windows) {}

    Chain chainOf(const Phrases& unordered) const {
        const auto phrases = withoutBursts(inOrder(unordered));
        Chain chain{.forServices = data_->ofServices, .window = durationOf(phrases)};
        for (std::size_t at = 0; at < phrases.size(); ++at) {
            chain.steps.push_back(stepOf(phrases[at]));
            chain.steps.back().delay = at == 0 ? 0s : delayBetween(phrases[at - 1], phrases[at]);
        }
        return chain;
    }

private:
    const Log& log() const { return data_->past->log(); }

    /// Orders by how often each precedes the others. Times to the failure vary too much to order by.
    Phrases inOrder(const Phrases& phrases) const {
        std::map<TemplateId, double> precedence;
        for (const auto first : phrases) {
            for (const auto second : phrases) {
                double before = 0;
                double together = 0;
                for (const auto* window : *windows_) {
                    const auto a = window->find(first);
                    const auto b = window->find(second);
                    together += a && b ? 1 : 0;
                    before += a && b && *a < *b ? 1 : 0;
                }
                precedence[first] += together == 0 ? 0.5 : before / together;
            }
        }
        auto ordered = phrases;
        std::ranges::stable_sort(ordered, std::greater(),
                                 [&](TemplateId phrase) { return precedence[phrase]; });
        return ordered;
    }

    /// Keeps two phrases of each burst. A stack trace's forty would put half of a chain at its very end.
    Phrases withoutBursts(const Phrases& ordered) const {
        constexpr int mostAtOnce = 2;
        Phrases kept;
        int atOnce = 0;
        for (std::size_t at = 0; at < ordered.size() && kept.size() < mostSteps; ++at) {
            atOnce = at > 0 && delayBetween(ordered[at - 1], ordered[at]) < 1s ? atOnce + 1 : 1;
            if (atOnce <= mostAtOnce) {
                kept.push_back(ordered[at]);
            }
        }
        return kept;
    }

    Duration delayBetween(TemplateId first, TemplateId second) const {
        std::vector<double> delays;
        for (const auto* window : *windows_) {
            if (const auto a = window->find(first), b = window->find(second); a && b) {
                delays.push_back(secondsOf(log().clockTime(*b) - log().clockTime(*a)));
            }
        }
        return durationOfSeconds(delays.empty() ? 0 : std::max(stats::median(delays), 0.0));
    }

    Step stepOf(TemplateId phrase) const {
        std::vector<double> leads;
        for (const auto* window : *windows_) {
            if (const auto row = window->find(phrase)) {
                leads.push_back(secondsOf(window->end - log().clockTime(*row)));
            }
        }
        return {.text = data_->past->phrases.text(phrase),
                .outline = data_->past->phrases.outline(phrase),
                .lead = durationOfSeconds(stats::median(leads)),
                .share = static_cast<double>(leads.size()) / static_cast<double>(windows_->size())};
    }

    /// Twice the 90th percentile of the durations seen, since the next may be slower than any of them.
    Duration durationOf(const Phrases& phrases) const {
        std::vector<double> lengths;
        for (const auto* window : *windows_) {
            std::set<Time> times;
            for (const auto phrase : phrases) {
                if (const auto row = window->find(phrase)) {
                    times.insert(log().clockTime(*row));
                }
            }
            lengths.push_back(times.empty() ? 0 : secondsOf(*times.rbegin() - *times.begin()));
        }
        return std::clamp<Duration>(durationOfSeconds(std::ceil(2 * stats::quantile(lengths, 0.9))), 1min,
                                    data_->horizon);
    }

    const TrainingData* data_;
    const Windows* windows_;
};

Windows allWindows(const TrainingData& data) {
    return mapped(data.beforeFailures, [](const Window& window) { return &window; });
}

/// The windows that have `seed`, and at least half of `phrases`.
Windows windowsWith(Windows windows, TemplateId seed, const Phrases& phrases = {}) {
    std::erase_if(windows, [&](const Window* window) {
        const auto isSaid = [&](TemplateId phrase) { return window->find(phrase).has_value(); };
        return !isSaid(seed) || std::ranges::count_if(phrases, isSaid) * 2 < std::ssize(phrases);
    });
    return windows;
}

std::vector<Chain> candidatesOfGroups(const TrainingData& data, std::span<const Windows> groups) {
    const auto all = allWindows(data);
    const std::set predictive(data.predictive.begin(), data.predictive.end());
    std::map<Phrases, Windows> found;
    for (const auto& group : groups) {
        for (const auto seed : data.predictive) {
            auto sketch = commonPhrases(data, windowsWith(group, seed), 1);
            std::erase_if(sketch, [&](TemplateId phrase) { return !predictive.contains(phrase); });
            if (sketch.empty()) {
                continue;
            }
            // A topic may hold only one week of a chain's failures, so the steps are taken from all failures.
            auto support = windowsWith(all, seed, sketch);
            const auto phrases = commonPhrases(data, support, data.leastSupport());
            // A single line before a single failure is no evidence.
            if (phrases.size() * support.size() > 1) {
                auto& known = found[phrases];
                known = support.size() > known.size() ? std::move(support) : known;
            }
        }
    }
    std::map<std::string, Chain> byId;
    for (const auto& [phrases, support] : found) {
        auto chain = ChainBuilder(data, support).chainOf(phrases);
        byId.try_emplace(chain.id(), chain);
    }
    return valuesOf(std::move(byId));
}

} // namespace

std::vector<Chain> candidatesOfTopics(const TrainingData& data, std::span<const Topic> topics) {
    const auto groups = mapped(topics, [&](const Topic& topic) {
        return mapped(topic.failures, [&](std::size_t at) { return &data.beforeFailures[at]; });
    });
    return candidatesOfGroups(data, groups);
}

std::vector<Chain> candidatesByFrequency(const TrainingData& data) {
    return candidatesOfGroups(data, std::array{allWindows(data)});
}

} // namespace faultline::prediction
