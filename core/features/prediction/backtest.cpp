#include "core/features/prediction/backtest.h"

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
struct Showing {
    TrackRecord record;
    std::size_t hits = 0;
    std::map<failures::OutageAt, double> worths;

    double precision() const { return record.precision().value_or(0); }
};

Showing showingOf(std::span<const Match> matches, std::size_t threshold, const AlarmClassifier& classifier) {
    const auto& log = *classifier.outages().activity->log;
    HoldOff holdOff(classifier.horizon());
    Showing showing;
    for (const auto& match : matches) {
        const auto node = log.node(match.row);
        if (match.matched < threshold || !holdOff.allows(node, log.clockTime(match.row))) {
            continue;
        }
        const auto classified = classifier.classify(node, log.clockTime(match.row));
        showing.record.wrong += classified.outcome == Outcome::falseAlarm ? 1 : 0;
        showing.hits += classified.outcome == Outcome::hit ? 1 : 0;
        if (classified.failure) {
            ++showing.record.right;
            showing.worths.try_emplace(*classified.failure, worthOf(classified.lead));
        }
    }
    return showing;
}

struct Contender {
    Chain chain;
    Showing showing;

    /// The worth that it must add: that of the fewest failures that a chain is learnt from, with no lead.
    double leastGain() const { return leastWorth * (chain.forServices ? 1 : 3); }
};

/// Starts the threshold at half the steps, and raises it while that mostly removes false alarms.
Contender withThreshold(Chain chain, std::span<const Match> matches, const AlarmClassifier& classifier,
                        double leastPrecision) {
    // Above this precision, a longer lead is worth more than further precision.
    constexpr double goodPrecision = 0.8;
    chain.threshold = (chain.steps.size() + 1) / 2;
    auto showing = showingOf(matches, chain.threshold, classifier);
    while (chain.threshold < chain.steps.size() &&
           showing.precision() < std::max(goodPrecision, leastPrecision)) {
        auto stricter = showingOf(matches, chain.threshold + 1, classifier);
        const bool pays = showing.record.wrong + stricter.hits > stricter.record.wrong + showing.hits;
        if (!pays && showing.precision() >= leastPrecision) {
            break;
        }
        showing = std::move(stricter);
        ++chain.threshold;
    }
    chain.inTraining = showing.record;
    return {std::move(chain), std::move(showing)};
}

/// The worth that a candidate adds to the warnings of `others`, minus a penalty for its false alarms.
double gainOver(const Contender& contender, std::span<const Contender> others, double leastPrecision) {
    double gain = 0;
    for (const auto& [failure, worth] : contender.showing.worths) {
        double known = 0;
        for (const auto& other : others) {
            const auto found = other.showing.worths.find(failure);
            known = &other == &contender || found == other.showing.worths.end()
                        ? known
                        : std::max(known, found->second);
        }
        gain += std::max(worth - known, 0.0);
    }
    return gain - (leastWorth * leastPrecision * static_cast<double>(contender.showing.record.wrong));
}

std::vector<Contender> chooseAmong(std::vector<Contender> waiting, double leastPrecision) {
    std::vector<Contender> chosen;
    const auto gainOf = [&](const Contender& each) { return gainOver(each, chosen, leastPrecision); };
    const auto addsLittle = [&](const Contender& each) { return gainOf(each) < each.leastGain(); };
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
    std::vector<Contender> contenders;
    for (std::size_t at = 0; at < candidates.size(); ++at) {
        auto contender = withThreshold(std::move(candidates[at]), matches[at], classifier, leastPrecision);
        if (contender.showing.precision() >= leastPrecision) {
            contenders.push_back(std::move(contender));
        }
    }
    std::vector<Chain> chains;
    for (auto& contender : chooseAmong(std::move(contenders), leastPrecision)) {
        chains.push_back(std::move(contender.chain));
    }
    return chains;
}

} // namespace faultline::prediction
