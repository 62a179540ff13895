#pragma once

#include "core/features/failures/activity.h"
#include "core/features/failures/outage_marks.h"

namespace faultline::failures {

enum class Reason : std::uint8_t { power, maintenance, other };
Term termOf(Reason reason);

/// A place in Outages::all.
using OutageAt = std::uint32_t;

/// One node's one time out of service, however many sources saw it.
struct Outage {
    NodeId node{};
    /// Its last sign of life.
    Time start;
    /// It was down by this time. For a node that logs every ten minutes, that is some while after `start`.
    Time downBy;
    /// Its first sign of life afterwards. Absent if it was not seen to come back.
    std::optional<Time> end;
    OutageClass kind = OutageClass::unknown;
    Reason reason = Reason::other;

    /// Null unless the log shows it.
    const Pause* pause = nullptr;
    /// The line that best tells what went wrong.
    std::optional<LogRow> telling;
    std::vector<const Downtime*> records;
    /// The lines in which other machines say that it is down.
    std::vector<LogRow> reports;
    /// The job that gave its last sign of life, or that ended in NODE_FAIL on it.
    std::optional<JobAt> witness;
    /// Its place in Outages::events.
    std::optional<std::uint32_t> event;
    /// The line in which it names the node whose failure took it down.
    std::optional<LogRow> blames;
    /// The engineer gave it its class, directly or by a maintenance window.
    bool overruled = false;
    /// It starts outside the time for which its node was watched, so it counts in no rate.
    bool outsideSpan = false;
    /// For one that the scheduler has not closed: until when it is taken to last.
    std::optional<Time> openUntil;
    /// Its sources would also have told of its end. A table's row may lack one, and a file may merely stop.
    bool wentDown = false;

    /// The evidence says that the node went down, and holds no sign of life since.
    bool isStillDown() const { return wentDown && !end; }
    std::optional<Duration> length() const { return end ? std::optional(*end - start) : std::nullopt; }
    /// Its last lines show an orderly stop, whatever led to that.
    bool shutDown() const { return pause != nullptr && pause->words.shutdown; }
};

/// Outages with one cause outside their nodes.
struct SharedEvent {
    enum class Kind : std::uint8_t {
        /// Nearly every node at once.
        site,
        /// Nearly all of a rack, chassis or other group at once.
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

/// Every outage of a case. They are found before any selection applies, or a brush would invent silences.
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
    /// Indexed by NodeId: the stretches that its own sources cover, without the gaps.
    std::vector<Periods> watches;
    /// The records tell of past outages, and not only of the nodes that are out now.
    bool hasHistory = false;
    /// No file names a node but for its failures, so those that never failed are missing from the count.
    bool onlyFailedNodesKnown = false;
    /// What was left out, and the engineer's marks that met no outage.
    std::vector<Remark> remarks;
    /// Those of the remarks which say that clocks or zones seem to differ.
    std::vector<Remark> clockRemarks;

    const Snapshot& snapshot() const { return *activity->snapshot; }
    const SharedEvent* eventOf(const Outage& outage) const {
        return outage.event ? &events[*outage.event] : nullptr;
    }
    /// Without a heartbeat or a history of records, the node may have been down unseen.
    bool showsEveryOutageOf(NodeId node) const { return hasHistory || activity->cadence(node).usualGap; }
    /// Whether it counts in rates and correlations: it is neither normal, nor part of a site-wide outage, nor
    /// outside the span.
    bool isFailure(const Outage& outage) const {
        return outage.kind != OutageClass::normal && !outage.outsideSpan &&
               (!outage.event || eventOf(outage)->kind != SharedEvent::Kind::site);
    }
    /// For drawing and for sums. With no end, a silent node is down until the logs end, a scheduler's record
    /// until the span does, and a table's row is a moment.
    Period periodOf(const Outage& outage) const {
        return {outage.start,
                outage.end.value_or(outage.pause != nullptr ? outage.pause->period.end
                                                            : outage.openUntil.value_or(outage.start))};
    }
};
using OutagesPtr = std::shared_ptr<const Outages>;

/// Reads only settings whose keys start with "failures.".
Outages detect(ActivityPtr activity, const Settings& settings);

/// Gives an outage a class of the engineer's own or, with none, takes that back.
void reclassify(Settings& settings, const Outages& outages, const Outage& outage,
                std::optional<OutageClass> kind);

} // namespace faultline::failures
