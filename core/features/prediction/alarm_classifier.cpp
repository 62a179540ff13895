#include "core/features/prediction/alarm_classifier.h"

#include "core/base/ranges.h"
#include "core/features/prediction/settings.h"

namespace faultline::prediction {

Term termOf(Outcome outcome) {
    constexpr std::array<Term, 6> terms = {{{"hit", "Hit", Tone::good},
                                            {"late", "Late", Tone::notice},
                                            {"missed", "Missed", Tone::bad},
                                            {"false", "False alarm", Tone::warning},
                                            {"open", "Still open", Tone::plain},
                                            {"unjudged", "Not judged", Tone::unknown}}};
    return terms.at(indexOf(outcome));
}

AlarmClassifier::AlarmClassifier(failures::OutagesPtr outages, const Settings& settings)
    : outages_(std::move(outages)), horizon_(durationOfSeconds(settings.number(setting::horizon) * 60)),
      leastLead_(durationOfSeconds(settings.number(setting::leastLead))),
      ofNode_(failures::outagesOfEachNode(*outages_)) {
    failures_ = indexesWhere<failures::OutageAt>(outages_->all.size(), [&](failures::OutageAt at) {
        const auto& outage = outages_->all[at];
        return outages_->isFailure(outage) && !outages_->activity->cadence(outage.node).rows.empty();
    });
}

AlarmResult AlarmClassifier::classify(NodeId node, Time alarm) const {
    const auto& all = outages_->all;
    const auto& own = ofNode_[indexOf(node)];
    const auto next = std::ranges::lower_bound(own, alarm, {}, [&](auto at) { return all[at].start; });
    if (next != own.end() && all[*next].start - alarm <= horizon_) {
        const auto lead = all[*next].start - alarm;
        return outages_->isFailure(all[*next])
                   ? AlarmResult{lead >= leastLead_ ? Outcome::hit : Outcome::late, *next, lead}
                   : AlarmResult();
    }
    if (next != own.begin() && alarm < outages_->periodOf(all[next[-1]]).end) {
        return {};
    }
    // A node that falls silent just before the logs end may have failed, and is not yet seen to have.
    const auto& log = *outages_->activity->log;
    const auto& cadence = outages_->activity->cadence(node);
    const auto seenUntil = cadence.heartbeatPeriod ? log.clockTime(cadence.rows.back()) : log.period()->end;
    return {alarm + horizon_ > seenUntil ? Outcome::open : Outcome::falseAlarm};
}

} // namespace faultline::prediction
