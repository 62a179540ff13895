#pragma once

#include "core/features/failures/activity.h"

namespace faultline::failures {

/// When a node was first known to be up again after `down`: by a line of its own, a job, a test that ran on
/// it, or another machine's report.
std::optional<Time> nextSignOfLife(const Activity& activity, NodeId node, Time down);
/// As nextSignOfLife(), but ignores the node's lines, for an outage whose pause already covers them.
std::optional<Time> nextSignBesideLines(const Activity& activity, NodeId node, Time down);
/// When the node next started a job.
std::optional<Time> nextJobAfter(const Activity& activity, NodeId node, Time down);

} // namespace faultline::failures
