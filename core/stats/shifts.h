#pragma once

#include "core/stats/fourier.h"

#include <optional>

// Statistics from shifting one series in time against another. NaN is a gap. Each class pools any number of
// pairs of equally long series. A series is prepared once, for all the pairs that it is in.
namespace faultline::stats {

/// Tests whether two detrended series correlate more than they do at the other circular shifts. Unlike the
/// textbook test of r, it allows for autocorrelation.
///
/// A random walk ends far from where it began, so a circular shift puts a jump into it: those shifts alone
/// call 11% of unrelated random walks significant at 5%. So the test also shifts the series followed by its
/// mirror image, which wraps around without a jump.
class ShiftTest {
public:
    struct Prepared {
        Spectrum residuals;
        Spectrum present;
    };

    explicit ShiftTest(std::size_t bins) : bins_(bins) {}

    Prepared prepare(std::span<const double> series) const;
    void add(const Prepared& x, const Prepared& y);
    /// Two-sided, and never 0. Absent if there are too few shifts.
    std::optional<double> p() const;

private:
    std::size_t bins_;
    ShiftedProducts products_;
    ShiftedProducts counts_;
    ShiftedProducts mirroredProducts_;
    ShiftedProducts mirroredCounts_;
};

/// Pearson's r of x[t] and y[t + lag], for each lag up to `reach` bins either way.
class LaggedCorrelation {
public:
    struct Prepared {
        Spectrum present;
        Spectrum values;
        Spectrum squares;
    };
    struct AtLag {
        std::ptrdiff_t lag = 0;
        double r = 0;
        std::size_t count = 0;
    };

    LaggedCorrelation(std::size_t bins, std::size_t reach)
        : length_(quickLength(bins + reach)), reach_(reach) {}

    /// `centre` is subtracted to keep precision. It is near the values, and the same for all pooled series.
    Prepared prepare(std::span<const double> series, double centre) const;
    void add(const Prepared& x, const Prepared& y);
    /// r by lag, in order. A lag is left out if it has no r, or under a quarter of the most pairs of any lag.
    std::vector<AtLag> curve() const;

private:
    std::size_t length_;
    std::size_t reach_;
    ShiftedProducts count_, x_, y_, xx_, yy_, xy_;
};

/// The lag at the strongest peak of |r|. Of similar peaks, as from a daily cycle, it takes the one with the
/// most pairs. Absent for an empty curve.
std::optional<LaggedCorrelation::AtLag> strongestLag(std::span<const LaggedCorrelation::AtLag> curve);

} // namespace faultline::stats
