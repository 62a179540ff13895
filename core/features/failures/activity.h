#pragma once

#include "core/features/failures/job_index.h"
#include "core/features/failures/periods.h"
#include "core/logstore/log.h"

// What the logs show of each node's life. This is the costly part of finding outages, and no setting changes
// it, so the thresholds can be dragged.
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

/// How one node logs.
struct NodeCadence {
    /// The first row of each message on the clock, but for those with stray dates.
    std::vector<LogRow> rows;
    /// The stretches in which its files would have held its lines.
    Periods covered;
    /// From its first line until the last of those ends.
    Period watched;
    /// The period of its heartbeat. Absent if it has none, and then its silence means nothing.
    std::optional<Duration> usualGap;
    Heartbeat heartbeat;
    /// Its last file holds no other node's lines, so where that ends may only be where it was copied.
    bool hasOwnFile = false;

    bool isCovered(Time time) const { return holds(covered, time); }
    /// Longer than a gap with no line missing. Far too short to be an outage by itself.
    bool isOverdue(Duration gap) const { return usualGap && gap > *usualGap * 3 / 2; }
    /// The longest that it goes without a line while up, if no more than one is lost.
    std::optional<Duration> patience() const {
        return usualGap ? std::optional(*usualGap * 11 / 5) : std::nullopt;
    }
};

/// What a node said just before some moment.
struct LastWords {
    /// The line that shows an orderly stop.
    std::optional<LogRow> shutdown;
    /// The line that best tells what went wrong.
    std::optional<LogRow> telling;
    bool crashed = false;
    /// `telling` is a hardware fault of error or worse, which came before any shutdown.
    bool broke = false;
    /// The templates among them that foretell outages in this log.
    std::vector<TemplateId> omens;
};

/// A gap between a node's lines that is overdue, starts with a panic, or ends in a boot.
struct Pause {
    struct Mention {
        NodeId node{};
        LogRow row = 0;
    };

    NodeId node{};
    /// From its last line to its next, or else to the end of the watch.
    Period period;
    LogRow last = 0;
    std::optional<LogRow> next;
    /// The line that shows the boot.
    std::optional<LogRow> boot;
    /// The line that shows the crash. The trace that follows it lies within the pause.
    std::optional<LogRow> panic;
    /// The heartbeat ran up to it, and again after it if the node was heard again.
    bool lostHeartbeat = false;
    LastWords words;
    /// The other nodes that its last lines name, unless such lines name them all day.
    std::vector<Mention> mentions;
};

/// What another machine's line says of a node.
struct Report {
    enum class Says : std::uint8_t { down, rebooted, up };

    NodeId node{};
    LogRow row = 0;
    Says says = Says::down;
};

/// A time when next to nobody logged, after which next to nobody booted.
struct CollectionGap {
    Period period;
    /// How many heartbeats passed unheard, over all the nodes that were silent.
    double missed = 0;
    std::size_t nodes = 0;
};

/// What a template turned out to mean in this log, whatever the signatures know.
enum class Habit : std::uint8_t {
    none,
    /// It mostly comes first after a silence.
    likelyBoot,
    /// It nearly always does.
    boot,
    shutdown,
    /// It often comes just before an outage.
    omen
};

struct Activity {
    std::shared_ptr<const Snapshot> snapshot;
    std::shared_ptr<const Log> log;
    /// Indexed by NodeId.
    std::vector<NodeCadence> cadences;
    /// Indexed by TemplateId.
    std::vector<Habit> habits;
    /// By node and then time.
    std::vector<Pause> pauses;
    /// However short: the settings decide which of them count.
    std::vector<CollectionGap> collectionGaps;
    /// By time.
    std::vector<Report> reports;
    /// When tests ran on each node, and when other machines reported it up. Sorted.
    std::vector<std::pair<NodeId, Time>> otherSignsOfLife;
    /// The lines that a wrong clock dated, which count for nothing here. Sorted.
    std::vector<LogRow> strays;
    /// The lines of a crash that make no outage, for want of a node, a date, or a log of the node's own.
    std::vector<LogRow> unplacedPanics;
    /// From the first line of any node to the last.
    std::optional<Period> span;
    /// From the first job's start to the last one's end.
    std::optional<Period> jobSpan;
    /// The stretches that the scheduler's own log covers.
    Periods schedulerLogs;
    JobIndex jobs;
    /// Those of two nodes or more: only they can be shared.
    JobIndex wideJobs;

    const NodeCadence& cadence(NodeId node) const { return cadences[indexOf(node)]; }
    Habit habit(LogRow row) const { return habits[indexOf(log->kind(row).phrase)]; }
    bool marks(LogRow row, Signature::Marks step) const {
        const auto* signature = log->kind(row).signature;
        return signature != nullptr && signature->marks == step;
    }
    bool isReport(LogRow row) const {
        return marks(row, Signature::Marks::down) || marks(row, Signature::Marks::up);
    }
    /// Null if the node was in no pause.
    const Pause* pauseAt(NodeId node, Time time) const;
    /// The node's last `count` messages, or fewer, within `reach` up to `time`. Oldest first.
    std::span<const LogRow> linesBefore(NodeId node, Time time, Duration reach, std::size_t count) const;
};
using ActivityPtr = std::shared_ptr<const Activity>;

Activity survey(std::shared_ptr<const Log> log);

} // namespace faultline::failures
