#pragma once

#include "core/features/prediction/matching.h"
#include "core/features/prediction/training.h"

// Training and matching, week after week. This is the costly part, and no slider changes it.
namespace faultline::prediction {

struct Round {
    Training training;
    /// It follows the training time. The last ends with the logs.
    Period test;
};

/// The chains of every round, one round after another, and their matches in that round's test.
struct Contest {
    std::vector<Chain> chains;
    std::vector<Match> matches;
};

struct Trial {
    std::shared_ptr<const Log> log;
    Duration train{};
    Duration test{};
    /// The logs are too short for the usual training time, and the user chose none.
    bool shortened = false;
    /// The model was given, and is the one round's.
    bool given = false;

    /// Those with too few failures to train on test nothing.
    std::vector<Round> rounds;
    Contest withTopics;
    Contest byFrequency;
    /// The alarms of the rule that any line of error or worse is one.
    std::vector<Match> errorLines;
    /// On the end of the logs, and so the one to use from now on.
    Training latest;

    /// Why nothing could be tested, and how much is needed. Empty if something was.
    std::string shortfall;

    /// Null outside the tests.
    const Round* roundAt(Time time) const;
};
using TrialPtr = std::shared_ptr<const Trial>;

/// Those settings that runTrial() reads.
Settings trialSettings(const Settings& settings);

Trial runTrial(std::shared_ptr<const Log> log, const Settings& settings, Progress& progress);
/// Tests a model on all of a log.
Trial tryModel(std::shared_ptr<const Log> log, Model model, const Settings& settings);

} // namespace faultline::prediction
