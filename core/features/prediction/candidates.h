#pragma once

#include "core/features/prediction/model.h"
#include "core/features/prediction/topics.h"

// Builds chains that might predict failures. They have steps and windows, but are not yet backtested.
namespace faultline::prediction {

/// For each topic and predictive phrase: a chain of the phrases that accompany it before its failures.
std::vector<Chain> candidatesOfTopics(const TrainingData& data, std::span<const Topic> topics);
/// As candidatesOfTopics(), but with all failures as one group, so that no topics are needed.
std::vector<Chain> candidatesByFrequency(const TrainingData& data);

} // namespace faultline::prediction
