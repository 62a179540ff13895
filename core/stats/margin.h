#pragma once

#include "core/stats/summary.h"

namespace faultline::stats {

/// Half the width of the mean's 95% confidence interval, by Student's t. Absent for one value.
std::optional<double> marginOfMean(const Summary& summary);

} // namespace faultline::stats
