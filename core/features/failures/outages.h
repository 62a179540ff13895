#pragma once

#include "core/features/failures/activity.h"
#include "core/features/failures/outage_marks.h"

namespace faultline::failures {

enum class Reason : std::uint8_t { power, maintenance, other };
Term termOf(Reason reason);

/// An index into Outages::all.
using OutageAt = std::uint32_t;

/// One period in which one node was out of service, however many sources show it.
struct Outage {
    NodeId node{};
    /// The node's last sign of life.
    Time start;
    /// The node was down by this time. If it logs only every ten minutes, that is well after `start`.
    Time downBy;
    /// The node's first sign of life afterwards. Absent if it was not seen to come back.
    std::optional<Time> end;
    OutageClass kind = OutageClass::unknown;
    Reason reason = Reason::other;

    /// The gap in the node's log. Null if only other sources show the outage.
    const Pause* pause = nullptr;
    /// The line that best shows what went wrong.
    std::optional<LogRow> telling;
    std::vector<const Downtime*> records;
    /// The lines in which other machines say that the node is down.
    std::vector<LogRow> reports;
    /// The job that gave the node's last sign of life, or that ended in NODE_FAIL on it.
    std::optional<JobAt> job;
    /// Its index in Outages::events.
    std::optional<std::uint32_t> event;
    /// In a cascade, the line in which this node names the server whose failure took it down.
    std::optional<LogRow> serverMention;
    /// The user set its class, directly or by a maintenance window.
    bool overruled = false;
    /// It starts outside the time for which its node was watched, so it counts in no rate.
    bool outsideSpan = false;
    /// For an outage that the scheduler has not closed, the time until which it is taken to last.
    std::optional<Time> openUntil;
    /// A missing `end` means that the node stayed down. Not so for a table's row, or a file that just stops.
    bool wentDown = false;

    /// The evidence says that the node went down, and holds no sign of life since.
    bool isStillDown() const { return wentDown && !end; }
    std::optional<Duration> length() const { return end ? std::optional(*end - start) : std::nullopt; }
    /// The node's last lines show an orderly shutdown, whatever led to it.
    bool shutDown() const { return pause != nullptr && pause->lastLines.shutdown; }
};

/// Outages with one cause outside their nodes.
struct SharedEvent {
    enum class Kind : std::uint8_t {
        /// Nearly every node went down at once.
        site,
        /// Nearly all of a rack, chassis or other group went down at once.
        group,
        /// A node failed, and then others whose last lines name it.
        cascade,
        /// Nodes failed together after errors of a network file system.
        fileSystem
    };

    Kind kind = Kind::site;
    /// By start.
    std::vector<OutageAt> outages;
    std::optional<GroupId> group;
    /// In a cascade, the failure that the others followed. It is one of `outages`, and keeps its own class.
    std::optional<OutageAt> origin;
    Reason reason = Reason::other;
};

/// Every outage of a case. They are found before any scope applies, which would look like silence.
struct Outages {
    ActivityPtr activity;
    /// By start and then node.
    std::vector<Outage> all;
    std::vector<SharedEvent> events;
    /// The times when the logs were not collected.
    std::vector<Period> gaps;
    /// From the start of the logs and the records to their end or that of the jobs, without stray dates.
    /// Absent if there are none.
    std::optional<Period> span;
    /// Indexed by NodeId: whether an outage of the node would have been seen.
    std::vector<bool> watched;
    /// Indexed by NodeId: the node's watched time, without the collection gaps.
    std::vector<Periods> watches;
    /// The records include past outages, and not only the nodes that are out now.
    bool hasHistory = false;
    /// Nodes are known only from their failures, so those that never failed are missing from the count.
    bool onlyFailedNodesKnown = false;
    /// What was left out, and the user's overrules that matched no outage.
    std::vector<Remark> remarks;
    /// Those of the remarks which say that clocks or zones seem to differ.
    std::vector<Remark> clockRemarks;

    const Snapshot& snapshot() const { return *activity->snapshot; }
    const SharedEvent* eventOf(const Outage& outage) const {
        return outage.event ? &events[*outage.event] : nullptr;
    }
    /// Without a heartbeat or a history of records, the node may have been down unseen.
    bool showsEveryOutageOf(NodeId node) const {
        return hasHistory || activity->cadence(node).heartbeatPeriod;
    }
    /// Whether it counts in rates and correlations: it is neither normal, nor part of a site-wide outage, nor
    /// outside the span.
    bool isFailure(const Outage& outage) const {
        return outage.kind != OutageClass::normal && !outage.outsideSpan &&
               (!outage.event || eventOf(outage)->kind != SharedEvent::Kind::site);
    }
    /// The period to draw and to sum. An outage with no end lasts until the logs end if the node is silent,
    /// until the span ends if it is a scheduler's record, and has no length if it is a table's row.
    Period periodOf(const Outage& outage) const {
        return {outage.start,
                outage.end.value_or(outage.pause != nullptr ? outage.pause->period.end
                                                            : outage.openUntil.value_or(outage.start))};
    }
};
using OutagesPtr = std::shared_ptr<const Outages>;

/// Reads only settings whose keys start with "failures.".
Outages detect(ActivityPtr activity, const Settings& settings);

/// Indexed by NodeId: the node's outages, in the order of Outages::all.
std::vector<std::vector<OutageAt>> outagesOfEachNode(const Outages& outages);

/// Indexed by GroupId: those of `among` that are of the group's nodes, in their order.
std::vector<std::vector<OutageAt>> outagesOfEachGroup(const Outages& outages,
                                                      std::span<const OutageAt> among);

/// Overrules an outage's class or, if `kind` is absent, removes the overrule.
void reclassify(Settings& settings, const Outages& outages, const Outage& outage,
                std::optional<OutageClass> kind);

} // namespace faultline::failures
