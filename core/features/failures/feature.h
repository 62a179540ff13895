#pragma once

#include "core/features/failures/reliability.h"
#include "core/features/feature.h"

namespace faultline::failures {

extern const Feature feature;

/// Whether outagesFor() would take more than a moment. The first time, it reads every line of the logs.
bool areOutagesSlow(const Request& request);
/// Of the whole case, whatever the scope.
OutagesPtr outagesFor(const Request& request);
ReliabilityPtr reliabilityFor(const Request& request);

} // namespace faultline::failures
