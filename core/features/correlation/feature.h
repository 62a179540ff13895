#pragma once

#include "core/features/correlation/correlation.h"
#include "core/features/feature.h"

namespace faultline::correlation {

extern const Feature feature;

CorrelationPtr correlationFor(const Request& request);
/// The p-values, which may take seconds.
SignificancePtr significanceFor(const Request& request);

} // namespace faultline::correlation
