#pragma once

#include "core/stats/summary.h"

#include <map>

namespace faultline::stats {

/// Finds the threshold that a member of a healthy group falls below with a given small probability.
class ChanceLines {
public:
    /// If each member's value is the lowest of several parts, as a node's is that of its slowest GPU, `parts`
    /// is the summary of all the parts. Absent for fewer than three members.
    std::optional<double> lowLine(const Summary& members, const std::optional<Summary>& parts, double chance);

private:
    double studentT(double freedom, double chance);

    /// Cached t quantiles, since a case may have hundreds of groups of one size.
    std::map<std::pair<double, double>, double> quantiles_;
};

/// The unit of the last digit that two values were printed with, at most 1: 0.01 for 0.02 and 0.1. It is 0
/// for more than 11 decimals.
double lastDigitOf(double one, double other);

/// The summary of the same values with their signs changed.
Summary mirrored(Summary summary);

} // namespace faultline::stats
