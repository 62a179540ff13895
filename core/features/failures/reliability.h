#pragma once

#include "core/cluster/scope.h"
#include "core/features/failures/outages.h"

namespace faultline::failures {

/// A node with more failures than its share of the time.
struct Offender {
    NodeId node{};
    std::size_t failures = 0;
    double expected = 0;
    double q = 1;
};

/// The outages within a scope, and what they come to. A rate is absent if there is nothing to divide by.
struct Reliability {
    OutagesPtr outages;
    /// The outages of the nodes in scope that start within its time, by start.
    std::vector<OutageAt> shown;
    /// Those of them that count as failures.
    std::vector<OutageAt> failures;
    std::array<std::size_t, outageClassCount> ofClass{};
    /// The gaps in collection that touch the scope's time.
    std::vector<Period> gaps;

    /// The watched nodes in scope.
    std::vector<NodeId> population;
    /// The scope's time, within what the case covers. Absent if they do not meet.
    std::optional<Period> span;
    /// The times of the site-wide outages, in which no node could fail by itself.
    Periods siteWide;
    /// Indexed by NodeId: in proportion to its share of the failures, for the time that it was watched and
    /// up.
    std::vector<double> exposure;
    /// In scope, with lines but no heartbeat, so that their silence means nothing.
    std::vector<NodeId> rarelyHeard;
    /// In scope, with no line in logs that are all there is to go by.
    std::vector<NodeId> unheard;

    /// How many of the population have a heartbeat or a history of records, so that any outage would show.
    std::size_t fullyWatched = 0;
    /// Nothing but jobs of one node shows the failures, so those under wider jobs and on idle nodes are
    /// missing.
    bool seenOnlyByJobs = false;
    /// A day or an hour, if the failures' times are given no finer than that; else zero.
    Duration grain{};

    /// With those that `failures.fleet_size` adds.
    std::size_t nodes = 0;
    double nodeDays = 0;
    std::optional<double> failuresPerThousandNodeDays;
    /// Of one node, and of all of them together.
    std::optional<Duration> nodeMtbf;
    std::optional<Duration> systemMtbf;
    std::optional<Duration> medianRepair;
    std::optional<Duration> meanRepair;
    /// From 0 to 1; the second excuses normal outages.
    std::optional<double> availability;
    std::optional<double> unplannedAvailability;
    /// Every node that failed more than once, the most often first. Chance explains those with a high q.
    std::vector<Offender> repeaters;
    /// The q under which a repeater is an offender.
    double offenderLevel = 0;

    const Snapshot& snapshot() const { return outages->snapshot(); }
    const Outage& outage(OutageAt at) const { return outages->all[at]; }
    /// Most nodes could have been down unseen, so the counts and the rates are only lower bounds.
    bool mayMissOutages() const { return fullyWatched * 2 < population.size() || fullyWatched == 0; }
    /// No failure was seen, but few or none could have been.
    bool cannotTell() const { return failures.empty() && (mayMissOutages() || nodeDays <= 0); }
    /// The time in which a failure of the node could have happened and been seen.
    Periods observedOf(NodeId node) const;
    /// Those that never failed are missing from `nodes`, so the rates are too high.
    bool knowsOnlyFailedNodes() const {
        return outages->onlyFailedNodesKnown && failuresPerThousandNodeDays && !shown.empty() &&
               nodes == population.size();
    }
    /// The repeaters that chance does not explain.
    std::vector<NodeId> offenders() const;
};
using ReliabilityPtr = std::shared_ptr<const Reliability>;

Reliability measure(OutagesPtr outages, const Scope& scope, const Settings& settings);

} // namespace faultline::failures
