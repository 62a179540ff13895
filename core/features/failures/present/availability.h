#pragma once

#include "core/features/failures/reliability.h"
#include "core/present/summary_part.h"

// What the outages cost, for a report's first page. A figure that the evidence does not give is never
// guessed.
namespace faultline::failures {

SummaryPart availabilityPart(const Reliability& reliability);
/// `share`, `unplanned_share`, `node_hours_lost`, `unplanned_node_hours_lost` and `node_hours_watched`. Null
/// where the evidence does not give them.
Value availabilityToValue(const Reliability& reliability);

} // namespace faultline::failures
