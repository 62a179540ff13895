#pragma once

#include "core/features/feature.h"

namespace faultline::topology {

extern const Feature feature;

} // namespace faultline::topology
