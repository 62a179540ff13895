#pragma once

#include <optional>
#include <span>
#include <vector>

namespace faultline::stats {

/// Interpolates between neighbours, as numpy does by default. `values` must not be empty.
double quantile(std::vector<double> values, double fraction);
double median(std::vector<double> values);

/// A sample's centre and spread, and the scores of values against them.
struct Summary {
    std::size_t count = 0;
    double mean = 0;
    /// The sample standard deviation, which divides by n - 1. Absent for one value.
    std::optional<double> stdev;
    double median = 0;
    /// The median absolute deviation from the median, unscaled.
    double mad = 0;
    double min = 0;
    double max = 0;
    /// The distance that counts as 1 in a modified z score; 0 when all values are equal.
    double robustScale = 0;

    /// Absent when all values are equal.
    std::optional<double> z(double value) const;
    /// Iglewicz and Hoaglin's score. Absent when all values are equal.
    std::optional<double> modifiedZ(double value) const;
};

/// Absent for no values.
std::optional<Summary> summarise(std::span<const double> values);

} // namespace faultline::stats
