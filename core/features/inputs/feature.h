#pragma once

#include "core/features/feature.h"

// What a reader needs to make the report again.
namespace faultline::inputs {

extern const Feature feature;

} // namespace faultline::inputs
