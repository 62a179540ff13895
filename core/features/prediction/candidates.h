#pragma once

#include "core/features/prediction/model.h"
#include "core/features/prediction/topics.h"

// Chains that might foretell failures. They have their steps and windows, and are yet to be tried.
namespace faultline::prediction {

/// For each telling phrase of each topic: the phrases that go with it before that topic's failures.
std::vector<Chain> candidatesOfTopics(const Preludes& preludes, std::span<const Topic> topics);
/// The same with all failures as one group, which takes no topics.
std::vector<Chain> candidatesByFrequency(const Preludes& preludes);

} // namespace faultline::prediction
