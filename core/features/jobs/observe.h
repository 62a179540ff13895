#pragma once

#include "core/features/blackholes/attempts.h"
#include "core/findings/observed.h"

namespace faultline::jobs {

using findings::Context;
using findings::Observed;

/// The scheduler's drains, and the jobs that each node ran.
Observed observeScheduler(const findings::ContextPtr& context, const blackholes::AttemptsPtr& attempts);

} // namespace faultline::jobs
