#include "core/features/prediction/candidates.h"

#include "core/stats/summary.h"

#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace faultline::prediction {
namespace {

using namespace std::chrono_literals;
using Passages = std::vector<const Passage*>;
using Phrases = std::vector<TemplateId>;

/// The phrases that are in at least half of the windows, significantly often. Sorted by id.
Phrases commonPhrases(const Preludes& preludes, const Passages& passages, std::size_t leastCount) {
    std::map<TemplateId, std::size_t> counts;
    for (const auto* passage : passages) {
        std::ranges::for_each(passage->sayings, [&](const auto& saying) { ++counts[saying.phrase]; });
    }
    Phrases common;
    for (const auto& [phrase, count] : counts) {
        if (count >= leastCount && count * 2 >= passages.size() &&
            preludes.surprise(phrase, count, passages.size())) {
            common.push_back(phrase);
        }
    }
    return common;
}

/// Builds a chain from some phrases, with the order and the delays that they have in some windows.
class Arranger {
public:
    Arranger(const Preludes& preludes, const Passages& passages)
        : preludes_(&preludes), passages_(&passages) {}

    Chain chainOf(const Phrases& unordered) const {
        const auto phrases = withoutBursts(inOrder(unordered));
        Chain chain{.forServices = preludes_->ofServices, .window = windowOf(phrases)};
        for (std::size_t at = 0; at < phrases.size(); ++at) {
            chain.steps.push_back(stepOf(phrases[at]));
            chain.steps.back().delay = at == 0 ? 0s : delayBetween(phrases[at - 1], phrases[at]);
        }
        return chain;
    }

private:
    const Log& log() const { return preludes_->past->log(); }

    /// Orders by how often each precedes the others. Times to the failure vary too much to order by.
    Phrases inOrder(const Phrases& phrases) const {
        std::map<TemplateId, double> precedence;
        for (const auto first : phrases) {
            for (const auto second : phrases) {
                double before = 0;
                double together = 0;
                for (const auto* passage : *passages_) {
                    const auto a = passage->find(first);
                    const auto b = passage->find(second);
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
        for (const auto* passage : *passages_) {
            if (const auto a = passage->find(first), b = passage->find(second); a && b) {
                delays.push_back(secondsOf(log().clockTime(*b) - log().clockTime(*a)));
            }
        }
        return durationOfSeconds(delays.empty() ? 0 : std::max(stats::median(delays), 0.0));
    }

    Step stepOf(TemplateId phrase) const {
        std::vector<double> leads;
        for (const auto* passage : *passages_) {
            if (const auto row = passage->find(phrase)) {
                leads.push_back(secondsOf(passage->end - log().clockTime(*row)));
            }
        }
        return {.text = preludes_->past->phrases.texts[indexOf(phrase)],
                .outline = preludes_->past->phrases.outlines[indexOf(phrase)],
                .lead = durationOfSeconds(stats::median(leads)),
                .share = static_cast<double>(leads.size()) / static_cast<double>(passages_->size())};
    }

    /// Twice the 90th percentile of the durations seen, since the next may be slower than any of them.
    Duration windowOf(const Phrases& phrases) const {
        std::vector<double> lengths;
        for (const auto* passage : *passages_) {
            std::set<Time> times;
            for (const auto phrase : phrases) {
                if (const auto row = passage->find(phrase)) {
                    times.insert(log().clockTime(*row));
                }
            }
            lengths.push_back(times.empty() ? 0 : secondsOf(*times.rbegin() - *times.begin()));
        }
        return std::clamp<Duration>(durationOfSeconds(std::ceil(2 * stats::quantile(lengths, 0.9))), 1min,
                                    preludes_->horizon);
    }

    const Preludes* preludes_;
    const Passages* passages_;
};

Passages passagesAt(const Preludes& preludes, std::span<const std::size_t> places) {
    Passages passages(places.size());
    std::ranges::transform(places, passages.begin(), [&](auto at) { return &preludes.beforeFailures[at]; });
    return passages;
}

std::vector<std::size_t> everyFailure(const Preludes& preludes) {
    std::vector<std::size_t> places(preludes.beforeFailures.size());
    std::iota(places.begin(), places.end(), 0);
    return places;
}

/// The windows that have `seed`, and at least half of `phrases`.
Passages passagesWith(Passages passages, TemplateId seed, const Phrases& phrases = {}) {
    std::erase_if(passages, [&](const Passage* passage) {
        const auto isSaid = [&](TemplateId phrase) { return passage->find(phrase).has_value(); };
        return !isSaid(seed) || std::ranges::count_if(phrases, isSaid) * 2 < std::ssize(phrases);
    });
    return passages;
}

std::vector<Chain> candidatesOfGroups(const Preludes& preludes, std::span<const Passages> groups) {
    const auto all = passagesAt(preludes, everyFailure(preludes));
    const std::set telling(preludes.telling.begin(), preludes.telling.end());
    std::map<Phrases, Passages> found;
    for (const auto& group : groups) {
        for (const auto seed : preludes.telling) {
            auto sketch = commonPhrases(preludes, passagesWith(group, seed), 1);
            std::erase_if(sketch, [&](TemplateId phrase) { return !telling.contains(phrase); });
            if (sketch.empty()) {
                continue;
            }
            // A topic may hold only one week of a chain's failures, so the steps are taken from all failures.
            auto support = passagesWith(all, seed, sketch);
            const auto phrases = commonPhrases(preludes, support, preludes.leastSupport());
            // A single line before a single failure is no evidence.
            if (phrases.size() * support.size() > 1) {
                auto& known = found[phrases];
                known = support.size() > known.size() ? std::move(support) : known;
            }
        }
    }
    std::map<std::string, Chain> byId;
    for (const auto& [phrases, support] : found) {
        auto chain = Arranger(preludes, support).chainOf(phrases);
        byId.try_emplace(chain.id(), chain);
    }
    std::vector<Chain> chains;
    chains.reserve(byId.size());
    for (auto& [id, chain] : byId) {
        chains.push_back(std::move(chain));
    }
    return chains;
}

} // namespace

std::vector<Chain> candidatesOfTopics(const Preludes& preludes, std::span<const Topic> topics) {
    std::vector<Passages> groups(topics.size());
    std::ranges::transform(topics, groups.begin(),
                           [&](const Topic& topic) { return passagesAt(preludes, topic.failures); });
    return candidatesOfGroups(preludes, groups);
}

std::vector<Chain> candidatesByFrequency(const Preludes& preludes) {
    return candidatesOfGroups(preludes, std::array{passagesAt(preludes, everyFailure(preludes))});
}

} // namespace faultline::prediction
