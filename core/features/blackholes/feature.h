#pragma once

#include "core/features/blackholes/replay.h"
#include "core/features/feature.h"

namespace faultline::blackholes {

extern const Feature feature;

/// These two are of the whole case, whatever the scope.
AttemptsPtr attemptsFor(const Request& request);
HolesPtr holesFor(const Request& request);
ReplayPtr replayFor(const Request& request);

} // namespace faultline::blackholes
