#pragma once

#include "core/features/comparison/comparison.h"
#include "core/features/feature.h"

namespace faultline::comparison {

extern const Feature feature;

/// The verdicts as of just before `split`, against those of all the evidence.
ComparisonPtr compareRounds(const Request& request, Time split);

} // namespace faultline::comparison
