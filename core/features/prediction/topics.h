#pragma once

#include "core/features/prediction/training_data.h"
#include "core/stats/topics_over_time.h"

namespace faultline::prediction {

/// Phrases that come together, and at the same times.
struct Topic {
    /// The most typical first, each with its share of the topic.
    std::vector<std::pair<std::string, double>> phrases;
    /// The topic's share of the phrases of all topics.
    double weight = 0;
    /// Its density over the training period, which is scaled from 0 to 1.
    stats::BetaShape when;
    /// The indexes in TrainingData::beforeFailures of the windows whose predictive phrases are mostly its
    /// own.
    std::vector<std::size_t> failures;
};

/// Fits Topics over Time, with a document for each window. A job's start or end is a word of the window that
/// has a line at that moment. The topics that precede the most failures come first.
std::vector<Topic> findTopics(const TrainingData& data, std::size_t most);

} // namespace faultline::prediction
