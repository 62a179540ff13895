#pragma once

#include "core/features/feature.h"

// What a manager reads first: the conclusion, the decisions, one timeline, and what is not known.
namespace faultline::summary {

extern const Feature feature;

} // namespace faultline::summary
