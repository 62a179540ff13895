#pragma once

#include "core/features/feature.h"
#include "core/features/outliers/grade.h"

namespace faultline::outliers {

extern const Feature feature;

std::shared_ptr<const Fleets> fleetsFor(const Request& request);
std::shared_ptr<const Result> gradesFor(const Request& request);

} // namespace faultline::outliers
