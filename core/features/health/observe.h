#pragma once

#include "core/features/blackholes/attempts.h"
#include "core/findings/observed.h"

namespace faultline::health {

using findings::Context;
using findings::Observed;

Observed observeChecks(const findings::ContextPtr& context, const blackholes::AttemptsPtr& attempts);

} // namespace faultline::health
