#pragma once

#include "core/features/failures/outages.h"

namespace faultline::prediction {

enum class Outcome : std::uint8_t {
    /// The node failed within the horizon, and no sooner than the least lead.
    hit,
    /// The node failed sooner than the least lead, too soon to act, so the failure was not predicted.
    late,
    /// A failure with no alarm.
    missed,
    falseAlarm,
    /// The node's lines end within the horizon, so it may be about to fail, or have just failed.
    open,
    /// The node was down already, was shut down or went down with the site.
    unjudged
};
Term termOf(Outcome outcome);

struct AlarmResult {
    Outcome outcome = Outcome::unjudged;
    /// The failure that followed a hit or a late alarm.
    std::optional<failures::OutageAt> failure;
    Duration lead{};
};

/// Gives each alarm its outcome, from the outages that followed it.
class AlarmClassifier {
public:
    AlarmClassifier(failures::OutagesPtr outages, const Settings& settings);

    AlarmResult classify(NodeId node, Time alarm) const;
    /// The failures that logs could have predicted: those of nodes that have lines.
    const std::vector<failures::OutageAt>& failures() const { return failures_; }
    const failures::Outages& outages() const { return *outages_; }
    Duration horizon() const { return horizon_; }

private:
    failures::OutagesPtr outages_;
    Duration horizon_;
    Duration leastLead_;
    std::vector<std::vector<failures::OutageAt>> ofNode_;
    std::vector<failures::OutageAt> failures_;
};

} // namespace faultline::prediction
