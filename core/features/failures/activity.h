#pragma once

#include "core/features/failures/job_index.h"
#include "core/features/failures/periods.h"
#include "core/logstore/log.h"

// What the logs show of when each node was up. This is the costly part of finding outages. It depends on no
// setting, so it is not repeated while a threshold is dragged.
namespace faultline::failures {

/// The lines that a node writes at a steady period: those of one template, or of one shape.
struct Heartbeat {
    std::uint32_t key = 0;
    bool byShape = false;

    static std::uint32_t keyOf(const LineKind& kind, bool byShape) {
        return byShape ? kind.shape : static_cast<std::uint32_t>(kind.phrase);
    }
    bool has(const LineKind& kind) const { return keyOf(kind, byShape) == key; }
};

/// How often one node logs, and for which time its logs were collected.
struct NodeCadence {
    /// The first row of each of its dated messages, except those with stray dates. A finished Activity may
    /// list only some, among them the first and the last: see Activity::rowSpacing.
    RowList rows;
    /// The periods in which the case's files would hold any line that it wrote.
    Periods covered;
    /// From its first line to the end of `covered`.
    Period watched;
    /// Absent if the node has no heartbeat. Its silence is then no evidence of an outage.
    std::optional<Duration> heartbeatPeriod;
    Heartbeat heartbeat;
    /// Its last file holds no other node's lines, so that file may end only because it was copied then.
    bool hasOwnFile = false;

    bool isCovered(Time time) const { return holds(covered, time); }
    /// Whether a gap is so long that a heartbeat is missing. That alone is far too short to be an outage.
    bool isOverdue(Duration gap) const { return heartbeatPeriod && gap > *heartbeatPeriod * 3 / 2; }
    /// The longest gap in the log of a node that is up, if one heartbeat is lost.
    std::optional<Duration> longestNormalGap() const {
        return heartbeatPeriod ? std::optional(*heartbeatPeriod * 11 / 5) : std::nullopt;
    }
};

/// What a node's last lines before some moment show.
struct LastLines {
    /// The line that shows an orderly stop.
    std::optional<LogRow> shutdown;
    /// The line that best shows what went wrong.
    std::optional<LogRow> telling;
    bool crashed = false;
    /// A line shows a hardware fault of severity error or worse, before any shutdown.
    bool hardwareFault = false;
    /// The templates of these lines that often come before outages in this log.
    std::vector<TemplateId> precursors;
};

/// A gap between a node's lines that misses a heartbeat, starts with a panic, or ends in a boot.
struct Pause {
    struct Mention {
        NodeId node{};
        LogRow row = 0;
    };

    NodeId node{};
    /// From the node's last line to its next or, if there is none, to the end of its watched time.
    Period period;
    LogRow last = 0;
    std::optional<LogRow> next;
    /// The line that shows the boot.
    std::optional<LogRow> boot;
    /// The line that shows the crash. The trace that follows it lies within the pause.
    std::optional<LogRow> panic;
    /// The heartbeat was running just before the pause, and again after it if the node came back.
    bool lostHeartbeat = false;
    LastLines lastLines;
    /// The other nodes that its last lines name, unless such lines name them routinely.
    std::vector<Mention> mentions;
};

/// A line in which another machine says that a node is down, rebooted or up.
struct Report {
    enum class Says : std::uint8_t { down, rebooted, up };

    NodeId node{};
    LogRow row = 0;
    Says says = Says::down;
};

/// A period in which almost no node logged, and after which few booted: the logs were not collected.
struct CollectionGap {
    Period period;
    /// The number of heartbeats missed, summed over the silent nodes.
    double missed = 0;
    std::size_t nodes = 0;
};

/// The role of a template, as learnt from where it occurs in this log and not from signatures.
enum class TemplateRole : std::uint8_t {
    none,
    /// It often comes just after a silence.
    likelyBoot,
    /// It mostly comes just after a silence, so that it proves a boot by itself.
    boot,
    shutdown,
    /// It often comes just before an outage.
    precursor
};

struct Activity {
    std::shared_ptr<const Snapshot> snapshot;
    std::shared_ptr<const Log> log;
    /// Indexed by NodeId.
    std::vector<NodeCadence> cadences;
    /// Indexed by TemplateId.
    std::vector<TemplateRole> roles;
    /// By node and then time.
    std::vector<Pause> pauses;
    /// All of them, however short. detect() keeps those that the settings count.
    std::vector<CollectionGap> collectionGaps;
    /// By time.
    std::vector<Report> reports;
    /// When tests ran on each node, and when other machines reported it up. Sorted.
    std::vector<std::pair<NodeId, Time>> otherSignsOfLife;
    /// The lines with dates from a wrong clock, which are ignored for outages. Sorted.
    std::vector<LogRow> strays;
    /// The crash lines that make no outage, since they lack a node or a date, or are from a BMC's log.
    std::vector<LogRow> unplacedPanics;
    /// From the first line of any node to the last.
    std::optional<Period> span;
    /// From the first job's start to the last one's end.
    std::optional<Period> jobSpan;
    /// The stretches that the scheduler's own log covers.
    Periods schedulerLogs;
    JobIndex jobs;
    /// The jobs of two nodes or more, since only those can be shared by two failures.
    JobIndex wideJobs;
    /// A row that its node's cadence leaves out lies less than this far after one that it lists.
    LogRow rowSpacing = 1;
    /// The rows that it leaves out since they are no sign of their node's life, though their kind is. Sorted.
    std::vector<LogRow> neverListed;

    const NodeCadence& cadence(NodeId node) const { return cadences[indexOf(node)]; }
    TemplateRole role(LogRow row) const { return roles[indexOf(log->kind(row).phrase)]; }
    bool marks(LogRow row, Signature::Marks step) const {
        const auto* signature = log->kind(row).signature;
        return signature != nullptr && signature->marks == step;
    }
    bool isReport(LogRow row) const {
        return marks(row, Signature::Marks::down) || marks(row, Signature::Marks::up);
    }
    /// The pause that the node was in at `time`, or null.
    const Pause* pauseAt(NodeId node, Time time) const;
    /// The node's last `count` messages, or fewer, within `reach` up to `time`. Oldest first.
    std::vector<LogRow> linesBefore(NodeId node, Time time, Duration reach, std::size_t count) const;
    /// Its first message after `time`.
    std::optional<LogRow> lineAfter(NodeId node, Time time) const;
};
using ActivityPtr = std::shared_ptr<const Activity>;

Activity activityOf(std::shared_ptr<const Log> log);
/// The same with every row listed, for a caller who asks for many lines and does not keep it long.
Activity fullActivityOf(std::shared_ptr<const Log> log);

} // namespace faultline::failures
