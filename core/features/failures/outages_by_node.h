#pragma once

#include "core/features/failures/outages.h"

namespace faultline::failures {

/// An index of the outages found so far, so that a second source's evidence of one is not counted again.
class OutagesByNode {
public:
    explicit OutagesByNode(Outages& outages) : outages_(&outages), ofNode_(outagesOfEachNode(outages)) {}

    /// The known outage that evidence for this period is about: the nearest of several, or null if none is.
    /// `record` is null if the evidence is a report or a job.
    Outage* find(NodeId node, const Period& period, const Downtime* record) const;
    Outage& add(Outage outage);
    /// Adds an outage that no pause in the node's log shows.
    Outage& add(NodeId node, Time start, std::optional<Time> end);

private:
    Outages* outages_;
    std::vector<std::vector<OutageAt>> ofNode_;
};

} // namespace faultline::failures
