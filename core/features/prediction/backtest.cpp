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

    void add(const AlarmResult& alarm) {
        record.wrong += alarm.outcome == Outcome::falseAlarm ? 1 : 0;
        hits += alarm.outcome == Outcome::hit ? 1 : 0;
        if (alarm.failure) {
            ++record.right;
            worths.try_emplace(*alarm.failure, worthOf(alarm.lead));
        }
    }
    /// Adds the alarms of other nodes.
    void merge(BacktestResult& other) {
        record.right += other.record.right;
        record.wrong += other.record.wrong;
        hits += other.hits;
        worths.merge(other.worths);
    }
};
/// One chain's results, indexed by threshold.
using Results = std::vector<BacktestResult>;

std::size_t leastThresholdOf(const Chain& chain) {
    return (chain.steps.size() + 1) / 2;
}

/// Runs one chain at all its thresholds at once, over the lines of one node after another.
class ChainTest {
public:
    ChainTest(const Chain& chain, const AlarmClassifier& classifier)
        : results(chain.steps.size() + 1), classifier_(&classifier), leastThreshold_(leastThresholdOf(chain)),
          progress_(chain) {}

    void see(NodeId node, std::size_t step, Time time) {
        if (std::exchange(node_, node) != node) {
            progress_.reset();
            heldUntil_.fill(Time::min());
        }
        const std::size_t matched = progress_.advance(step, time);
        std::optional<AlarmResult> alarm;
        for (auto threshold = leastThreshold_; threshold <= matched; ++threshold) {
            if (time > heldUntil_[threshold]) {
                heldUntil_[threshold] = time + classifier_->horizon();
                results[threshold].add(alarm ? *alarm : alarm.emplace(classifier_->classify(node, time)));
            }
        }
    }

    Results results;

private:
    const AlarmClassifier* classifier_;
    std::size_t leastThreshold_;
    NodeId node_ = noNode;
    ChainProgress progress_;
    /// For each threshold, the end of the horizon of the node's last alarm, within which it raises no other.
    std::array<Time, mostSteps + 1> heldUntil_{};
};

/// Indexed like Log::shapes.
std::vector<std::vector<Place>> placesOfShapes(const Log& log, std::span<const Chain> chains) {
    std::vector<bool> isOfSystem(log.shapes.size());
    for (const auto& kind : log.kinds) {
        isOfSystem[kind.shape] = isOfSystem[kind.shape] || kind.isMessageOfSystem();
    }
    const Matcher matcher(chains);
    std::vector<std::vector<Place>> places(log.shapes.size());
    for (std::size_t shape = 0; shape < places.size(); ++shape) {
        if (isOfSystem[shape]) {
            places[shape] = matcher.placesOf(log.shapes[shape]);
        }
    }
    return places;
}

/// The results of each chain, over all nodes.
std::vector<Results> resultsOf(std::span<const Chain> chains, const NodeLines& lines,
                               const AlarmClassifier& classifier, std::span<const NodeId> services) {
    const auto& log = *classifier.outages().activity->log;
    const auto places = placesOfShapes(log, chains);
    std::vector<bool> isService(log.snapshot->nodeCount());
    std::ranges::for_each(services, [&](NodeId node) { isService[indexOf(node)] = true; });
    const auto testOn = [&](std::span<const NodeId> nodes) {
        auto tests = mapped(chains, [&](const Chain& chain) { return ChainTest(chain, classifier); });
        for (const auto node : nodes) {
            const bool serves = isService[indexOf(node)];
            for (const auto& line : lines.of(node)) {
                for (const auto place : places[line.shape]) {
                    if (serves || !chains[place.chain].forServices) {
                        tests[place.chain].see(node, place.step, line.time);
                    }
                }
            }
        }
        return tests;
    };
    auto all = mapped(chains, [](const Chain& chain) { return Results(chain.steps.size() + 1); });
    for (auto& tests : lines.inParallel(lines.nodes(), testOn)) {
        for (std::size_t chain = 0; chain < all.size(); ++chain) {
            for (std::size_t threshold = 0; threshold < all[chain].size(); ++threshold) {
                all[chain][threshold].merge(tests[chain].results[threshold]);
            }
        }
    }
    return all;
}

struct Candidate {
    Chain chain;
    BacktestResult result;

    /// The worth that it must add: that of the fewest failures that a chain is learnt from, with no lead.
    double leastGain() const { return leastWorth * (chain.forServices ? 1 : 3); }
};

/// Starts the threshold at half the steps, and raises it while that mostly removes false alarms.
Candidate withThreshold(Chain chain, Results results, double leastPrecision) {
    // Above this precision, a longer lead is worth more than further precision.
    constexpr double goodPrecision = 0.8;
    for (chain.threshold = leastThresholdOf(chain); chain.threshold < chain.steps.size(); ++chain.threshold) {
        const auto& result = results[chain.threshold];
        const auto& stricter = results[chain.threshold + 1];
        const bool pays = result.record.wrong + stricter.hits > stricter.record.wrong + result.hits;
        if (result.precision() >= (pays ? std::max(goodPrecision, leastPrecision) : leastPrecision)) {
            break;
        }
    }
    auto& result = results[chain.threshold];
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

std::vector<Chain> backtest(std::vector<Chain> candidates, const NodeLines& lines,
                            const AlarmClassifier& classifier, std::span<const NodeId> services,
                            double leastPrecision) {
    if (candidates.empty()) {
        return {};
    }
    auto results = resultsOf(candidates, lines, classifier, services);
    std::vector<Candidate> precise;
    for (std::size_t at = 0; at < candidates.size(); ++at) {
        auto candidate = withThreshold(std::move(candidates[at]), std::move(results[at]), leastPrecision);
        if (candidate.result.precision() >= leastPrecision) {
            precise.push_back(std::move(candidate));
        }
    }
    return mapped(chooseAmong(std::move(precise), leastPrecision),
                  [&](auto& candidate) { return std::move(candidate.chain); });
}

} // namespace faultline::prediction
