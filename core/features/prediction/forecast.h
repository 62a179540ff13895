#pragma once

#include "core/cluster/scope.h"
#include "core/features/prediction/alarm_classifier.h"
#include "core/features/prediction/trial.h"

// The alarms that a Trial gives under the current similarity and pruning, and their scores.
namespace faultline::prediction {

/// The outcomes of the alarms that could be judged.
struct AlarmCounts {
    std::size_t inTime = 0;
    std::size_t late = 0;
    std::size_t wrong = 0;

    void add(Outcome outcome);
    std::size_t all() const { return inTime + late + wrong; }
    /// The share of these alarms that came in time.
    std::optional<double> precision() const { return TrackRecord{inTime, late + wrong}.precision(); }
};

struct Score {
    std::size_t failures = 0;
    std::size_t predicted = 0;
    AlarmCounts alarms;
    /// The median lead of the failures that were predicted.
    std::optional<double> medianLeadSeconds;

    std::optional<double> recall() const { return TrackRecord{predicted, failures - predicted}.precision(); }
};

/// An alarm, or a failure that had none.
struct Event {
    NodeId node{};
    Time time;
    AlarmResult classified;
    /// Absent for a missed failure.
    std::optional<Match> alarm;
};

/// One chain and its results, over all the rounds that learnt it.
struct ChainResult {
    std::string id;
    /// The chain as it was last learnt.
    const Chain* chain = nullptr;
    Trigger trigger;
    /// The chain is in the latest model.
    bool current = false;
    AlarmCounts inTests;
};

struct Forecast {
    TrialPtr trial;
    failures::OutagesPtr outages;
    Tuning tuning;
    /// One for each of Trial::withTopics' chains.
    std::vector<Trigger> triggers;
    /// From the first test's start to the last one's end, within the scope. Absent if that leaves nothing.
    std::optional<Period> period;

    /// By time.
    std::vector<Event> events;
    std::vector<ChainResult> chains;
    Score score;
    Score byFrequency;
    Score byErrorLines;

    const Snapshot& snapshot() const { return outages->snapshot(); }
    const Chain& chainOf(const Match& alarm) const { return trial->withTopics.chains[alarm.chain]; }
};
using ForecastPtr = std::shared_ptr<const Forecast>;

/// Models learn from the whole case. The scope only chooses the alarms and failures that are scored.
Forecast forecast(TrialPtr trial, failures::OutagesPtr outages, const Scope& scope, const Settings& settings);

/// The alarms in the scope that the logs end too soon to judge, by time. Their nodes may be about to fail.
std::vector<Event> openAlarms(const Forecast& forecast);

/// The score at one setting of similarity and pruning.
struct Tradeoff {
    double similarity = 0;
    std::size_t pruned = 0;
    Score score;
};
/// Each curve varies one of the two settings, and leaves the other at its default.
struct Curves {
    std::vector<Tradeoff> ofPruning;
    std::vector<Tradeoff> ofSimilarity;
};
/// The result does not depend on the current similarity and pruning.
Curves traceCurves(const Trial& trial, failures::OutagesPtr outages, const Scope& scope, Settings settings);

/// The latest model, with the current tuning settings. Throws if there is none, or it has no chain.
Model modelToKeep(const Trial& trial, const Settings& settings);

/// The ids of the jobs that were running on a node at a time. Null if the case has no jobs.
Value jobsAtRisk(const Snapshot& snapshot, const failures::JobIndex& jobs, std::optional<NodeId> node,
                 Time time);

} // namespace faultline::prediction
