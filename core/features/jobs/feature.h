#pragma once

#include "core/features/feature.h"

namespace faultline::jobs {

extern const Feature feature;

} // namespace faultline::jobs
