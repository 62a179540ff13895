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
    /// What the same steps give without the topics, to compare with.
    std::vector<Chain> byFrequency;
};

/// Uses nothing that came after `period`: no line, template, outage or job.
Training train(const Log& log, const Period& period, const Settings& settings, Progress& progress);

/// The model's service nodes that a snapshot knows.
std::vector<NodeId> servicesIn(const Snapshot& snapshot, const Model& model);

} // namespace faultline::prediction
