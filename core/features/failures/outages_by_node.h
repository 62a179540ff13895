#pragma once

#include "core/features/failures/outages.h"

namespace faultline::failures {

/// The outages found so far, so that what another source tells of one is not counted again.
class OutagesByNode {
public:
    explicit OutagesByNode(Outages& outages);

    /// The outage that a word of this period is about, if another source saw it; of several, the nearest.
    /// `record` is null for a report or a job.
    Outage* find(NodeId node, const Period& period, const Downtime* record) const;
    Outage& add(Outage outage);
    /// One that no pause in the node's log shows.
    Outage& add(NodeId node, Time start, std::optional<Time> end);

private:
    Outages* outages_;
    std::vector<std::vector<OutageAt>> ofNode_;
};

} // namespace faultline::failures
