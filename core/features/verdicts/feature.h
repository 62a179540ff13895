#pragma once

#include "core/features/feature.h"
#include "core/features/verdicts/verdicts.h"

namespace faultline::verdicts {

extern const Feature feature;

/// Each rests on all the nodes, and on all the time that the request judges. The request's scope only narrows
/// which are listed.
VerdictsPtr verdictsFor(const Request& request);
/// The same, without the features that would take more than a moment.
VerdictsPtr verdictsSoFar(const Request& request);

} // namespace faultline::verdicts
