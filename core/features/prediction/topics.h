#pragma once

#include "core/features/prediction/preludes.h"
#include "core/stats/topics_over_time.h"

namespace faultline::prediction {

/// Phrases that come together, and at the same times.
struct Topic {
    /// The most typical first, each with its share of the topic.
    std::vector<std::pair<std::string, double>> phrases;
    /// Its share of the phrases of all topics.
    double weight = 0;
    /// Over the training time, from 0 to 1.
    stats::BetaShape when;
    /// The places in Preludes::beforeFailures of those whose telling phrases are mostly this topic's.
    std::vector<std::size_t> failures;
};

/// Topics over Time, with a document for each passage. A job's start or end joins the passage that has a line
/// at that moment. Those before most failures come first.
std::vector<Topic> findTopics(const Preludes& preludes, std::size_t most);

} // namespace faultline::prediction
