#pragma once

#include "core/features/blackholes/holes.h"
#include "core/findings/observed.h"

namespace faultline::blackholes {

using findings::Context;
using findings::Observed;

Observed observeHoles(const findings::ContextPtr& context, const HolesPtr& holes);

} // namespace faultline::blackholes
