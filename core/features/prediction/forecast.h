#pragma once

#include "core/cluster/scope.h"
#include "core/features/prediction/alarm_classifier.h"
#include "core/features/prediction/trial.h"

// The alarms that a trial gives under the sliders, and their scores.
namespace faultline::prediction {

/// How the alarms that could be judged turned out.
struct AlarmCounts {
    std::size_t inTime = 0;
    std::size_t late = 0;
    std::size_t wrong = 0;

    void add(Outcome outcome);
    std::size_t all() const { return inTime + late + wrong; }
    /// The share of them all that came in time.
    std::optional<double> precision() const { return TrackRecord{inTime, late + wrong}.precision(); }
};

struct Score {
    std::size_t failures = 0;
    std::size_t predicted = 0;
    AlarmCounts alarms;
    /// Of the failures predicted.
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

/// A chain, however many rounds learnt it.
struct ChainResult {
    std::string id;
    /// As it was last learnt.
    const Chain* chain = nullptr;
    Trigger trigger;
    /// It is in the latest model.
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

/// The scores at one place of the sliders.
struct Tradeoff {
    double similarity = 0;
    std::size_t pruned = 0;
    Score score;
};
/// Each moves one slider and leaves the other at its default.
struct Curves {
    std::vector<Tradeoff> ofPruning;
    std::vector<Tradeoff> ofSimilarity;
};
/// It does not depend on where the sliders stand.
Curves traceCurves(const Trial& trial, failures::OutagesPtr outages, const Scope& scope, Settings settings);

/// The latest model, with the sliders' settings. Throws if there is none, or it has no chain.
Model modelToKeep(const Trial& trial, const Settings& settings);

/// The jobs that were running on a node at a time, by their ids. Null if the case knows of no job.
Value jobsAtRisk(const Snapshot& snapshot, const failures::JobIndex& jobs, std::optional<NodeId> node,
                 Time time);

} // namespace faultline::prediction
