#pragma once

#include "core/features/prediction/matching.h"
#include "core/features/prediction/training.h"

// Trains and matches, week after week. This is the costly part, and depends on no slider.
namespace faultline::prediction {

struct Round {
    Training training;
    /// The test period, which follows the training period. The last one ends with the logs.
    Period test;
};

/// The chains of every round, one round after another, and their matches in that round's test.
struct ChainMatches {
    std::vector<Chain> chains;
    std::vector<Match> matches;
};

struct Trial {
    std::shared_ptr<const Log> log;
    Duration train{};
    Duration test{};
    /// The training period was shortened, since the logs are short and the user chose no length.
    bool shortened = false;
    /// The user supplied the model, and there is one round that tests it.
    bool given = false;

    /// A round with too few failures to train on tests nothing.
    std::vector<Round> rounds;
    ChainMatches withTopics;
    ChainMatches byFrequency;
    /// The alarms of a simple rule for comparison: any line of severity error or worse.
    std::vector<Match> errorLines;
    /// The training on the end of the logs, whose model is the one to use from now on.
    Training latest;

    /// Why nothing could be tested, and how much is needed. Empty if something was.
    std::string shortfall;

    /// The round whose test period holds `time`. Null if there is none, or it had too little to train on.
    const Round* roundAt(Time time) const;
};
using TrialPtr = std::shared_ptr<const Trial>;

/// Those settings that runTrial() reads.
Settings trialSettings(const Settings& settings);

Trial runTrial(std::shared_ptr<const Log> log, const Settings& settings, Progress& progress);
/// Tests a model on all of a log.
Trial tryModel(std::shared_ptr<const Log> log, Model model, const Settings& settings);

} // namespace faultline::prediction
