#pragma once

#include "core/cluster/scope.h"
#include "core/features/failures/outages.h"

namespace faultline::failures {

/// A node's failures, against the number expected from its watched time.
struct Offender {
    NodeId node{};
    std::size_t failures = 0;
    double expected = 0;
    double q = 1;
};

/// The outages within a scope, and their rates. A rate is absent if there is nothing to divide by.
struct Reliability {
    OutagesPtr outages;
    /// The outages of the nodes in scope that start within its time, by start.
    std::vector<OutageAt> shown;
    /// Those of `shown` that count as failures.
    std::vector<OutageAt> failures;
    std::array<std::size_t, outageClassCount> ofClass{};
    /// The gaps in collection that touch the scope's time.
    std::vector<Period> gaps;

    /// The watched nodes in scope.
    std::vector<NodeId> population;
    /// The part of the scope's time that the case covers. Absent if there is none.
    std::optional<Period> span;
    /// The times of the site-wide outages, in which no node could fail by itself.
    Periods siteWide;
    /// Indexed by NodeId: in proportion to its expected failures, given the time that it was watched and up.
    std::vector<double> exposure;
    /// The nodes in scope that have lines but no heartbeat, whose silence is no evidence of an outage.
    std::vector<NodeId> rarelyHeard;
    /// The nodes in scope that have no lines, and that no other source covers.
    std::vector<NodeId> unheard;

    /// How many of the population have a heartbeat or a history of records, so that any outage would show.
    std::size_t fullyWatched = 0;
    /// Only single-node jobs show the failures, so those under larger jobs or on idle nodes are missing.
    bool seenOnlyByJobs = false;
    /// The resolution of the failures' times, if it is a day or an hour; else zero.
    Duration grain{};

    /// The size of the population or, if it is greater, `failures.fleet_size`.
    std::size_t nodes = 0;
    double nodeDays = 0;
    std::optional<double> failuresPerThousandNodeDays;
    /// The MTBF of one node, and of all the nodes together.
    std::optional<Duration> nodeMtbf;
    std::optional<Duration> systemMtbf;
    std::optional<Duration> medianRepair;
    std::optional<Duration> meanRepair;
    /// From 0 to 1. `unplannedAvailability` does not count normal outages as time down.
    std::optional<double> availability;
    std::optional<double> unplannedAvailability;
    /// Every node that failed more than once, the most often first. Chance explains those with a high q.
    std::vector<Offender> repeaters;
    /// The q under which a repeater is a repeat offender.
    double offenderLevel = 0;

    const Snapshot& snapshot() const { return outages->snapshot(); }
    const Outage& outage(OutageAt at) const { return outages->all[at]; }
    /// Most nodes could have been down unseen, so the counts and the rates are only lower bounds.
    bool mayMissOutages() const { return fullyWatched * 2 < population.size() || fullyWatched == 0; }
    /// No failure was seen, but these sources would show few or none.
    bool cannotTell() const { return failures.empty() && (mayMissOutages() || nodeDays <= 0); }
    /// The time in which a failure of the node could have happened and been seen.
    Periods observedOf(NodeId node) const;
    /// The nodes that never failed are missing from `nodes`, so the rates are too high.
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
