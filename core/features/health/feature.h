#pragma once

#include "core/features/feature.h"
#include "core/features/health/findings.h"

namespace faultline::health {

extern const Feature feature;

/// Of the whole case, whatever the scope.
SignsPtr signsFor(const Request& request);
FindingsPtr findingsFor(const Request& request);

} // namespace faultline::health
