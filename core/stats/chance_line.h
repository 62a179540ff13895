#pragma once

#include "core/stats/summary.h"

#include <map>

namespace faultline::stats {

/// Finds the value that one member of a healthy group lies below with a given, small chance.
class ChanceLines {
public:
    /// Where each member's value is the lowest of several parts, as a node's is that of its slowest GPU,
    /// `parts` sums up all of those. Absent for fewer than three members.
    std::optional<double> lowLine(const Summary& members, const std::optional<Summary>& parts, double chance);

private:
    double studentT(double freedom, double chance);

    /// A case may have hundreds of groups of one size.
    std::map<std::pair<double, double>, double> quantiles_;
};

/// The unit of the last digit that two values were printed with, at most 1: 0.01 for 0.02 and 0.1. It is 0
/// for more than 11 decimals.
double lastDigitOf(double one, double other);

/// That of the same values with their signs changed.
Summary mirrored(Summary summary);

} // namespace faultline::stats
