#pragma once

#include "core/features/verdicts/verdicts.h"

namespace faultline::summary {

/// The period's failures or, with none, its faults, in bars. Outages of the whole site and the engineer's
/// notes are lines across them. It has an absence where nothing has happened at a known time.
Figure timelineOf(const Request& request, const verdicts::Verdicts& verdicts);

} // namespace faultline::summary
