#pragma once

#include "core/features/prediction/alarm_classifier.h"
#include "core/features/prediction/model.h"

namespace faultline::prediction {

/// Runs each candidate over the training time, gives it its threshold, and keeps those that add warning of
/// some failures without mostly crying wolf. The most useful come first.
std::vector<Chain> backtest(std::vector<Chain> candidates, const AlarmClassifier& classifier,
                            std::span<const NodeId> services, double leastPrecision);

} // namespace faultline::prediction
