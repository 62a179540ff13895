#pragma once

#include "core/features/failures/activity.h"

// The steps of survey(), in order. Each reads what those before it filled in.
namespace faultline::failures {

/// How far back from a silence a node's lines may tell of it.
inline constexpr Duration lastMinutes = std::chrono::minutes(6);

/// Longer than one lost line would make it, so that some threshold may call it an outage.
bool couldBeOutage(const Activity& activity, const Pause& pause);

bool isSchedulerLog(const Snapshot& snapshot, SourceId source);
/// The nodes that a line names. An interface's name, such as oss1-ib0, counts as its node's.
std::vector<NodeId> nodesNamedIn(std::string_view line, const Snapshot& snapshot);

std::vector<Report> findReports(const Activity& activity);
/// Sorts the lines by node, and finds each node's heartbeat and the stretches that its files cover.
void findCoverage(Activity& activity);
/// A part of findCoverage(), which needs to know who has a heartbeat.
void findHeartbeats(Activity& activity);
void findOtherSignsOfLife(Activity& activity);
/// Finds the templates that act as boot lines, though no signature knows them.
void learnBoots(Activity& activity);
std::vector<Pause> findPauses(const Activity& activity, NodeId node);
/// Gives each of one node's panics a pause, in place of those that its trace holds.
void addPanics(const Activity& activity, NodeId node, std::span<const LogRow> panics,
               std::vector<Pause>& pauses);
/// The pauses are those of one node.
void markLostHeartbeats(const Activity& activity, std::span<Pause> pauses);
/// Finds the templates that act as shutdown lines or as omens.
void learnLastWords(Activity& activity);
LastWords lastWordsOf(const Activity& activity, NodeId node, Time time);
/// Fills in the words of the pauses that could be outages.
void readLastWords(Activity& activity);
/// Fills in their mentions.
void findMentions(Activity& activity);
std::vector<CollectionGap> findCollectionGaps(const Activity& activity);

} // namespace faultline::failures
