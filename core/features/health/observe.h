#pragma once

#include "core/features/blackholes/trials.h"
#include "core/findings/observed.h"

namespace faultline::health {

using findings::Context;
using findings::Observed;

Observed observeChecks(const findings::ContextPtr& context, const blackholes::TrialsPtr& trials);

} // namespace faultline::health
