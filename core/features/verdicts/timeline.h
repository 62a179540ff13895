#pragma once

#include "core/features/verdicts/verdicts.h"

// All that is known of one node, on one clock.
namespace faultline::verdicts {

using TimelinePtr = std::shared_ptr<const std::vector<Moment>>;

/// By time. What has no date is left out, and so are all but the latest few hundred jobs and bursts of lines.
TimelinePtr timelineOf(const Verdicts& verdicts, NodeId node);
/// A bar's key is its place in the timeline.
Figure timelineFigure(const TimelinePtr& timeline);
/// Without the jobs that ran well.
Table timelineTable(const TimelinePtr& timeline);

std::vector<const Note*> notesOn(const Verdicts& verdicts, const Verdict& verdict);

} // namespace faultline::verdicts
