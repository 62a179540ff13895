#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

// Pearson's r of series on the same bins. NaN is a gap, and a bin counts only if both series have it.
namespace faultline::stats {

inline constexpr double gap = std::numeric_limits<double>::quiet_NaN();
inline bool isGap(double value) {
    return std::isnan(value);
}

/// The fewest pairs that give an r, since two points always lie on a line.
inline constexpr std::size_t leastPairs = 3;

/// The sufficient statistics of some pairs of values for r. Those of several series can be added up.
struct Comoments {
    std::size_t count = 0;
    double meanX = 0;
    double meanY = 0;
    /// Sums of products of the distances from the means.
    double xx = 0;
    double yy = 0;
    double xy = 0;

    static Comoments of(std::span<const double> x, std::span<const double> y);
    Comoments& operator+=(const Comoments& other);

    /// Whether the values differ by more than rounding error.
    bool xVaries() const;
    bool yVaries() const;
    /// Absent with too few pairs, or if x or y does not vary.
    std::optional<double> r() const;
};

/// Correlates each of some equally long series with each other.
class AllPairs {
public:
    explicit AllPairs(std::vector<std::vector<double>> series);

    /// The comoments of the series at indexes `a` and `b`. It is thread-safe.
    Comoments of(std::size_t a, std::size_t b) const;

private:
    /// A series minus its mean, with 0 in its gaps, so that a pair costs one multiplication a bin.
    struct Centred {
        std::vector<double> values;
        std::vector<std::size_t> gaps;
        std::vector<bool> isGap;
        double mean = 0;
        double squares = 0;
    };
    std::vector<Centred> series_;
};

} // namespace faultline::stats
