#include "core/features/prediction/backtest.h"

#include "core/base/ranges.h"
#include "core/features/prediction/matching.h"

#include <cmath>
#include <map>

namespace faultline::prediction {
namespace {

/// The worth of a true alarm with no lead at all.
constexpr double leastWorth = 0.5;

/// An alarm's worth: 1 at a lead of 20 s, and about half more for each doubling of the lead.
double worthOf(Duration lead) {
    return leastWorth * (1 + std::log2(1 + (secondsOf(lead) / 20)));
}

/// The alarms of one chain at one threshold.
struct BacktestResult {
    TrackRecord record;
    std::size_t hits = 0;
    std::map<failures::OutageAt, double> worths;

    double precision() const { return record.precision().value_or(0); }
};

BacktestResult resultOf(std::span<const Match> matches, std::size_t threshold,
                        const AlarmClassifier& classifier) {
    const auto& log = *classifier.outages().activity->log;
    HoldOff holdOff(classifier.horizon());
    BacktestResult result;
    for (const auto& match : matches) {
        const auto node = log.node(match.row);
        if (match.matched < threshold || !holdOff.allows(node, log.clockTime(match.row))) {
            continue;
        }
        const auto classified = classifier.classify(node, log.clockTime(match.row));
        result.record.wrong += classified.outcome == Outcome::falseAlarm ? 1 : 0;
        result.hits += classified.outcome == Outcome::hit ? 1 : 0;
        if (classified.failure) {
            ++result.record.right;
            result.worths.try_emplace(*classified.failure, worthOf(classified.lead));
        }
    }
    return result;
}

struct Candidate {
    Chain chain;
    BacktestResult result;

    /// The worth that it must add: that of the fewest failures that a chain is learnt from, with no lead.
    double leastGain() const { return leastWorth * (chain.forServices ? 1 : 3); }
};

/// Starts the threshold at half the steps, and raises it while that mostly removes false alarms.
Candidate withThreshold(Chain chain, std::span<const Match> matches, const AlarmClassifier& classifier,
                        double leastPrecision) {
    // Above this precision, a longer lead is worth more than further precision.
    constexpr double goodPrecision = 0.8;
    chain.threshold = (chain.steps.size() + 1) / 2;
    auto result = resultOf(matches, chain.threshold, classifier);
    while (chain.threshold < chain.steps.size() &&
           result.precision() < std::max(goodPrecision, leastPrecision)) {
        auto stricter = resultOf(matches, chain.threshold + 1, classifier);
        const bool pays = result.record.wrong + stricter.hits > stricter.record.wrong + result.hits;
        if (!pays && result.precision() >= leastPrecision) {
            break;
        }
        result = std::move(stricter);
        ++chain.threshold;
    }
    chain.inTraining = result.record;
    return {std::move(chain), std::move(result)};
}

/// The worth that a candidate adds to the warnings of `others`, minus a penalty for its false alarms.
double gainOver(const Candidate& candidate, std::span<const Candidate> others, double leastPrecision) {
    double gain = 0;
    for (const auto& [failure, worth] : candidate.result.worths) {
        double known = 0;
        for (const auto& other : others) {
            const auto found = other.result.worths.find(failure);
            known = &other == &candidate || found == other.result.worths.end()
                        ? known
                        : std::max(known, found->second);
        }
        gain += std::max(worth - known, 0.0);
    }
    return gain - (leastWorth * leastPrecision * static_cast<double>(candidate.result.record.wrong));
}

std::vector<Candidate> chooseAmong(std::vector<Candidate> waiting, double leastPrecision) {
    std::vector<Candidate> chosen;
    const auto gainOf = [&](const Candidate& each) { return gainOver(each, chosen, leastPrecision); };
    const auto addsLittle = [&](const Candidate& each) { return gainOf(each) < each.leastGain(); };
    for (std::erase_if(waiting, addsLittle); !waiting.empty(); std::erase_if(waiting, addsLittle)) {
        const auto best = std::ranges::max_element(waiting, {}, gainOf);
        chosen.push_back(std::move(*best));
        waiting.erase(best);
    }
    // A blend of two chains is chosen first, but adds nothing once both are chosen, so it is dropped.
    for (auto idle = std::ranges::find_if(chosen, addsLittle); idle != chosen.end();
         idle = std::ranges::find_if(chosen, addsLittle)) {
        chosen.erase(idle);
    }
    return chosen;
}

} // namespace

std::vector<Chain> backtest(std::vector<Chain> candidates, const AlarmClassifier& classifier,
                            std::span<const NodeId> services, double leastPrecision) {
    const auto& log = *classifier.outages().activity->log;
    std::vector<std::vector<Match>> matches(candidates.size());
    for (const auto& match : findMatches(log, *log.period(), candidates, services)) {
        matches[match.chain].push_back(match);
    }
    std::vector<Candidate> precise;
    for (std::size_t at = 0; at < candidates.size(); ++at) {
        auto candidate = withThreshold(std::move(candidates[at]), matches[at], classifier, leastPrecision);
        if (candidate.result.precision() >= leastPrecision) {
            precise.push_back(std::move(candidate));
        }
    }
    return mapped(chooseAmong(std::move(precise), leastPrecision),
                  [&](auto& candidate) { return std::move(candidate.chain); });
}

} // namespace faultline::prediction
