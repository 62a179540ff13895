#pragma once

#include "core/base/progress.h"
#include "core/features/prediction/model.h"
#include "core/features/prediction/topics.h"

namespace faultline::prediction {

struct Training {
    Model model;
    /// False if there were too few failures, and nothing was learnt.
    bool done = false;
    std::vector<Topic> topics;
    /// The chains that the same training gives without topics, for comparison.
    std::vector<Chain> byFrequency;
};

/// Trains on `period`. It uses no line, template, outage or job that came later.
Training train(const History& history, const Period& period, const Settings& settings, Progress& progress);

/// The model's service nodes that a snapshot knows.
std::vector<NodeId> servicesIn(const Snapshot& snapshot, const Model& model);

} // namespace faultline::prediction
