#pragma once

#include "core/features/failures/activity.h"

// The steps of activityOf(), in order. Each reads what those before it filled in.
namespace faultline::failures {

/// How far before a silence a node's lines are searched for its cause.
inline constexpr Duration lastMinutes = std::chrono::minutes(6);

/// Whether the pause has a boot or a panic, or is longer than one lost heartbeat explains.
bool couldBeOutage(const Activity& activity, const Pause& pause);

/// Whether such a line shows its node to be up. A BMC writes its event log whether the node is up or not.
bool showsLife(const Log& log, const LineKind& kind);
bool isSchedulerLog(const Snapshot& snapshot, SourceId source);
/// The nodes that a line names. An interface's name, such as oss1-ib0, counts as its node's.
std::vector<NodeId> nodesNamedIn(std::string_view line, const Snapshot& snapshot);

std::vector<Report> findReports(const Activity& activity);
/// Sorts the lines by node, and finds each node's heartbeat and the periods that its files cover.
void findCoverage(Activity& activity);
/// Called by findCoverage(), which needs to know which nodes have a heartbeat.
void findHeartbeats(Activity& activity);
void findOtherSignsOfLife(Activity& activity);
/// Finds the templates that act as boot lines, though no signature knows them.
void learnBoots(Activity& activity);
std::vector<Pause> findPauses(const Activity& activity, NodeId node);
/// Adds a pause for each of one node's panics, replacing any pauses within the panic's trace.
void addPanics(const Activity& activity, NodeId node, std::span<const LogRow> panics,
               std::vector<Pause>& pauses);
/// Sets Pause::lostHeartbeat for the pauses of one node.
void markLostHeartbeats(const Activity& activity, std::span<Pause> pauses);
/// Finds the templates that act as shutdown lines, or that often come before outages.
void learnLastLines(Activity& activity);
LastLines lastLinesOf(const Activity& activity, NodeId node, Time time);
/// Sets Pause::lastLines for the pauses that could be outages.
void readLastLines(Activity& activity);
/// Sets Pause::mentions for the pauses that could be outages.
void findMentions(Activity& activity);
std::vector<CollectionGap> findCollectionGaps(const Activity& activity);
/// Sets Activity::rowSpacing, and drops the rows that need then not be listed.
void thinOutRows(Activity& activity, LogRow spacing);

} // namespace faultline::failures
