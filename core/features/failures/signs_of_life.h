#pragma once

#include "core/features/failures/activity.h"

namespace faultline::failures {

/// When a node was first known to be up again after `down`: by a line of its own, a job, a test that ran on
/// it, or another machine's report.
std::optional<Time> nextSignOfLife(const Activity& activity, NodeId node, Time down);
/// The same without its lines, for an outage whose pause has already accounted for them.
std::optional<Time> nextSignBesideLines(const Activity& activity, NodeId node, Time down);
/// When it next started a job.
std::optional<Time> nextJobAfter(const Activity& activity, NodeId node, Time down);

} // namespace faultline::failures
