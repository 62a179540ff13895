#pragma once

#include "core/features/fabric/slow_runs.h"
#include "core/features/feature.h"

namespace faultline::fabric {

extern const Feature feature;

/// Each is of the time that the request judges, and of all the nodes.
FabricPtr fabricFor(const Request& request);
JudgementPtr judgementFor(const Request& request);
DiagnosisPtr diagnosisFor(const Request& request);

/// Whether the case has more of a fabric than ibstat gives.
bool hasCables(const Snapshot& snapshot);

} // namespace faultline::fabric
