#pragma once

#include "core/demo/outages.h"

namespace faultline::demo {

/// sacct's listing. Each rack but one runs one wide job after another, and a node's failure ends its job.
std::string sacctOutput(const std::vector<Outage>& outages, stats::Random& random);

} // namespace faultline::demo
