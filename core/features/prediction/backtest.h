#pragma once

#include "core/features/prediction/alarm_classifier.h"
#include "core/features/prediction/model.h"
#include "core/features/prediction/node_lines.h"

namespace faultline::prediction {

/// Runs each candidate over the training period and chooses its threshold. Keeps those that add warning of
/// some failures and reach `leastPrecision`, the most useful first.
std::vector<Chain> backtest(std::vector<Chain> candidates, const NodeLines& lines,
                            const AlarmClassifier& classifier, std::span<const NodeId> services,
                            double leastPrecision);

} // namespace faultline::prediction
