#pragma once

#include "core/features/prediction/forecast.h"
#include "core/present/control.h"
#include "core/present/section.h"

namespace faultline::prediction {

/// One sentence on how many failures were predicted, and how early.
Remark headline(const Forecast& forecast);
/// What was trained on and tested, whether topics helped, and what was left out.
std::vector<Remark> remarks(const Forecast& forecast);
/// The keys of the outcomes that the count at index `place` of tally() is about.
std::vector<std::string> outcomesOfCount(std::size_t place);
Tally tally(const Score& score);
/// The sliders of similarity and pruning.
std::vector<Control> controls(const Forecast& forecast);

/// Row n is `events[n]`.
Table eventTable(const ForecastPtr& forecast);
/// Only the events that are alarms.
Table alarmTable(const ForecastPtr& forecast);
/// Row n is `chains[n]`.
Table chainTable(const ForecastPtr& forecast);
Table stepTable(const Chain& chain);
/// The topics of the latest model. Row n is its topic n.
Table topicTable(const TrialPtr& trial);
/// The scores beside those of two simple rules.
Table ruleTable(const Forecast& forecast);
Table roundTable(const Trial& trial);
Table tradeoffTable(const Curves& curves);

/// The lines that raised an alarm, or the last before a failure that had none.
std::vector<Evidence> evidenceOf(const Forecast& forecast, const Event& event);
/// For an alarm on a service node, the clients that went down after it in the training period.
std::vector<std::string> clientsOf(const Forecast& forecast, const Event& event);

Section inspect(const ChainResult& result);
Section inspect(const Forecast& forecast, const Event& event);
/// The remarks, the simple rules and the rounds.
Section inWords(const Forecast& forecast);
/// With at most `mostRows` events listed.
std::vector<Section> describe(const ForecastPtr& forecast, std::size_t mostRows);
Value::Record toValue(const ForecastPtr& forecast, const Curves& curves);

} // namespace faultline::prediction
