#pragma once

#include "core/features/prediction/forecast.h"
#include "core/present/figure.h"

namespace faultline::prediction {

/// Alarms and missed failures, by node and time. An item's key is its index in Forecast::events.
Figure timeline(const ForecastPtr& forecast, std::optional<std::size_t> marked = std::nullopt);
/// The median lead against the share of alarms that are false, as each slider moves.
Figure tradeoffs(const Forecast& forecast, const Curves& curves);
/// Each topic's density over the latest training period. An item's key is its topic's index.
Figure topicsOverTime(const TrialPtr& trial, std::optional<std::size_t> marked = std::nullopt);

} // namespace faultline::prediction
