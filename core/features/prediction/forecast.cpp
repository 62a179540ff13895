#include "core/features/prediction/forecast.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/prediction/settings.h"
#include "core/stats/summary.h"

#include <map>

namespace faultline::prediction {
namespace {

class Scorer {
public:
    Scorer(const Trial& trial, failures::OutagesPtr outages, const Scope& scope, const Settings& settings)
        : log_(trial.log.get()), classifier_(std::move(outages), settings), filter_(scope, *log_->snapshot) {
        failures_ = filtered(classifier_.failures(), [&](auto at) {
            const auto& failure = classifier_.outages().all[at];
            return trial.roundAt(failure.start) != nullptr && inScope(failure.node, failure.start);
        });
    }

    std::vector<Match> alarmsOf(const ChainMatches& tested, const Tuning& tuning) const {
        const auto triggers = tuning.triggersOf(tested.chains);
        HoldOff holdOff(tuning.horizon);
        return filtered(tested.matches, [&](const auto& match) {
            return triggers[match.chain].firesAt(match.step, match.matched) &&
                   holdOff.allows(log_->node(match.row), log_->clockTime(match.row));
        });
    }

    /// Scores the alarms. Also adds them, and the missed failures, to `events` unless that is null.
    Score score(std::span<const Match> alarms, std::vector<Event>* events = nullptr) const {
        Score score{failures_.size()};
        std::vector<AlarmResult> warnings(classifier_.outages().all.size());
        for (const auto& alarm : alarms) {
            const auto node = log_->node(alarm.row);
            const auto time = log_->clockTime(alarm.row);
            const auto classified = classifier_.classify(node, time);
            // An alarm just before the selected time still warned of a failure within it.
            if (classified.failure) {
                warnings[*classified.failure] = classified;
            }
            if (inScope(node, time)) {
                score.alarms.add(classified.outcome);
                if (events != nullptr) {
                    events->push_back({node, time, classified, alarm});
                }
            }
        }
        std::vector<double> leads;
        for (const auto at : failures_) {
            if (warnings[at].outcome == Outcome::hit) {
                leads.push_back(secondsOf(warnings[at].lead));
            } else if (!warnings[at].failure && events != nullptr) {
                const auto& failure = classifier_.outages().all[at];
                events->push_back({failure.node, failure.start, {Outcome::missed, at}});
            }
        }
        score.predicted = leads.size();
        score.medianLeadSeconds = leads.empty() ? std::nullopt : std::optional(stats::median(leads));
        return score;
    }

private:
    bool inScope(NodeId node, Time time) const { return filter_.has(node) && filter_.has(time); }

    const Log* log_;
    AlarmClassifier classifier_;
    ScopeFilter filter_;
    std::vector<failures::OutageAt> failures_;
};

std::optional<Period> testedWithin(const Trial& trial, const Scope& scope) {
    if (!trial.shortfall.empty()) {
        return std::nullopt;
    }
    const Period period{std::max(trial.rounds.front().test.start, scope.since.value_or(Time::min())),
                        std::min(trial.rounds.back().test.end, scope.until.value_or(Time::max()))};
    return period.start <= period.end ? std::optional(period) : std::nullopt;
}

/// The chains of the latest model first, and then the others from the newest.
std::vector<ChainResult> chainResults(const Forecast& forecast) {
    std::vector<ChainResult> results;
    std::map<std::string, std::size_t> placeOfId;
    const auto add = [&](const Chain& chain, bool current) {
        const auto [entry, added] = placeOfId.try_emplace(chain.id(), results.size());
        if (added) {
            results.push_back({entry->first, &chain, forecast.tuning.triggerOf(chain), current});
        }
        return entry->second;
    };
    std::ranges::for_each(forecast.trial->latest.model.chains, [&](const Chain& chain) { add(chain, true); });
    const auto& tested = forecast.trial->withTopics.chains;
    std::vector<std::size_t> places(tested.size());
    for (auto at = tested.size(); at-- > 0;) {
        places[at] = add(tested[at], false);
    }
    for (const auto& event : forecast.events) {
        if (event.alarm) {
            results[places[event.alarm->chain]].inTests.add(event.classified.outcome);
        }
    }
    return results;
}

} // namespace

void AlarmCounts::add(Outcome outcome) {
    inTime += outcome == Outcome::hit ? 1 : 0;
    late += outcome == Outcome::late ? 1 : 0;
    wrong += outcome == Outcome::falseAlarm ? 1 : 0;
}

Forecast forecast(TrialPtr trial, failures::OutagesPtr outages, const Scope& scope,
                  const Settings& settings) {
    Forecast result{std::move(trial), std::move(outages), Tuning(settings)};
    const auto& tried = *result.trial;
    const Scorer scorer(tried, result.outages, scope, settings);
    result.triggers = result.tuning.triggersOf(tried.withTopics.chains);
    result.period = testedWithin(tried, scope);
    result.score = scorer.score(scorer.alarmsOf(tried.withTopics, result.tuning), &result.events);
    result.byFrequency = scorer.score(scorer.alarmsOf(tried.byFrequency, result.tuning));
    result.byErrorLines = scorer.score(tried.errorLines);
    std::ranges::stable_sort(result.events, {}, &Event::time);
    result.chains = chainResults(result);
    return result;
}

std::vector<Event> openAlarms(const Forecast& forecast) {
    return filtered(forecast.events,
                    [](const Event& event) { return event.classified.outcome == Outcome::open; });
}

Curves traceCurves(const Trial& trial, failures::OutagesPtr outages, const Scope& scope, Settings settings) {
    settings.set(setting::similarity, "");
    const Scorer scorer(trial, std::move(outages), scope, settings);
    const Tuning usual(settings);
    const auto tradeoffAt = [&](double similarity, std::size_t pruned) {
        auto tuning = usual;
        tuning.similarity = similarity;
        tuning.pruned = pruned;
        return Tradeoff{similarity, pruned, scorer.score(scorer.alarmsOf(trial.withTopics, tuning))};
    };
    Curves curves;
    for (const auto& chain : trial.withTopics.chains) {
        while (curves.ofPruning.size() < chain.steps.size()) {
            curves.ofPruning.push_back(tradeoffAt(usual.similarity, curves.ofPruning.size()));
        }
    }
    for (int tenths = 10; tenths >= 1 && !curves.ofPruning.empty(); --tenths) {
        curves.ofSimilarity.push_back(tradeoffAt(tenths / 10.0, 0));
    }
    return curves;
}

Model modelToKeep(const Trial& trial, const Settings& settings) {
    auto model = trial.latest.model;
    if (!trial.latest.done) {
        fail("there is no model to save: the last {} of the logs hold {}, and at least {} are needed",
             displayDuration(trial.train), counted(model.failures, "failure"),
             settings.number(setting::leastFailures));
    }
    if (model.chains.empty()) {
        fail("there is no model to save: no chain of phrases came before the failures");
    }
    model.settings = tuningSettings(settings);
    return model;
}

Value jobsAtRisk(const Snapshot& snapshot, const failures::JobIndex& jobs, std::optional<NodeId> node,
                 Time time) {
    if (jobs.empty()) {
        return {};
    }
    Value::List ids;
    if (!node) {
        return ids;
    }
    // A job that was running when its record was written is taken to be running still.
    jobs.during(*node, {std::min(time, jobs.lastKnown()), time}, [&](const auto& allocation) {
        if (const auto& job = snapshot.records().jobs[allocation.job];
            job.end ? time <= *job.end : job.unfinished()) {
            ids.emplace_back(job.id);
        }
    });
    std::ranges::reverse(ids);
    return ids;
}

} // namespace faultline::prediction
