#pragma once

#include "core/features/failures/reliability.h"
#include "core/findings/observed.h"

namespace faultline::failures {

using findings::Context;
using findings::Observed;

/// An outage that was planned, or that came from outside, is no fault of a node that is back.
bool isExcused(const Outage& outage);

/// Each outage, and the nodes that fail more often than their share.
Observed observeOutages(const findings::ContextPtr& context, const ReliabilityPtr& reliability);

} // namespace faultline::failures
