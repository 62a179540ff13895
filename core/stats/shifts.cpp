#include "core/stats/shifts.h"

#include "core/stats/pearson.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace faultline::stats {
namespace {

Spectrum spectrumOfPresence(std::span<const double> series, std::size_t length) {
    std::vector<double> present(series.size());
    std::ranges::transform(series, present.begin(), [](double value) { return isGap(value) ? 0 : 1; });
    return spectrumOf(present, length);
}

/// The residuals of a straight-line fit, with 0 in the gaps.
std::vector<double> withoutTrend(std::span<const double> series) {
    std::vector<double> residuals(series.size());
    std::iota(residuals.begin(), residuals.end(), 0.0);
    const auto fit = Comoments::of(residuals, series);
    const double slope = fit.xx > 0 ? fit.xy / fit.xx : 0;
    // The residuals of a perfectly straight series would be only rounding error.
    const bool anyLeft = fit.yVaries() && fit.yy - (slope * fit.xy) > 1e-12 * fit.yy;
    for (std::size_t at = 0; at < series.size(); ++at) {
        residuals[at] = anyLeft && !isGap(series[at])
                            ? series[at] - fit.meanY - (slope * (residuals[at] - fit.meanX))
                            : 0;
    }
    return residuals;
}

} // namespace

ShiftTest::Prepared ShiftTest::prepare(std::span<const double> series) const {
    const auto length = quickLength(2 * bins_);
    return {spectrumOf(withoutTrend(series), length), spectrumOfPresence(series, length)};
}

void ShiftTest::add(const Prepared& x, const Prepared& y) {
    products_.add(x.residuals, y.residuals);
    counts_.add(x.present, y.present);
    mirroredProducts_.addMirrored(x.residuals, y.residuals);
    mirroredCounts_.addMirrored(x.present, y.present);
}

std::optional<double> ShiftTest::p() const {
    constexpr double leastShifts = 14;
    const auto products = products_.sums();
    const auto counts = counts_.sums();
    if (products.empty() || counts[0] < 0.5) {
        return std::nullopt;
    }
    const auto mirroredProducts = mirroredProducts_.sums();
    const auto mirroredCounts = mirroredCounts_.sums();
    // The sums at one shift, with the part that wraps around: for the plain series, and for each half of the
    // series followed by its mirror image.
    const auto around = [&](const std::vector<double>& plain, const std::vector<double>& mirrored,
                            std::size_t shift) {
        const double wrapped = plain[plain.size() - bins_ + shift];
        return std::array{plain[shift] + wrapped, plain[shift] + mirrored[(2 * bins_) - 1 - shift],
                          mirrored[bins_ - 1 - shift] + wrapped};
    };
    // With gaps, each shift has its own number of pairs, and a sum of products grows with its square root.
    const double observed = std::abs(products[0]) / std::sqrt(counts[0]);
    // The zero shift counts twice: for the plain series and for the mirrored one.
    double shifts = 2;
    double asStrong = 2;
    for (std::size_t shift = 1; shift < bins_; ++shift) {
        const auto sums = around(products, mirroredProducts, shift);
        const auto pairs = around(counts, mirroredCounts, shift);
        for (std::size_t at = 0; at < sums.size(); ++at) {
            if (pairs[at] > std::max(0.5, counts[0] / 4)) {
                ++shifts;
                asStrong += std::abs(sums[at]) / std::sqrt(pairs[at]) >= observed * (1 - 1e-9) ? 1 : 0;
            }
        }
    }
    return shifts < leastShifts ? std::nullopt : std::optional(asStrong / shifts);
}

LaggedCorrelation::Prepared LaggedCorrelation::prepare(std::span<const double> series, double centre) const {
    std::vector<double> values(series.size());
    std::ranges::transform(series, values.begin(),
                           [&](double value) { return isGap(value) ? 0 : value - centre; });
    Prepared prepared{spectrumOfPresence(series, length_), spectrumOf(values, length_)};
    std::ranges::transform(values, values.begin(), [](double value) { return value * value; });
    prepared.squares = spectrumOf(values, length_);
    return prepared;
}

void LaggedCorrelation::add(const Prepared& x, const Prepared& y) {
    count_.add(x.present, y.present);
    x_.add(x.values, y.present);
    y_.add(x.present, y.values);
    xx_.add(x.squares, y.present);
    yy_.add(x.present, y.squares);
    xy_.add(x.values, y.values);
}

std::vector<LaggedCorrelation::AtLag> LaggedCorrelation::curve() const {
    const auto counts = count_.sums();
    if (counts.empty()) {
        return {};
    }
    const auto x = x_.sums();
    const auto y = y_.sums();
    const auto xx = xx_.sums();
    const auto yy = yy_.sums();
    const auto xy = xy_.sums();
    // An FFT's rounding error is in proportion to the largest of its sums.
    const double noiseX = 1e-10 * std::ranges::max(xx);
    const double noiseY = 1e-10 * std::ranges::max(yy);
    std::vector<AtLag> found;
    std::size_t most = 0;
    const auto reach = static_cast<std::ptrdiff_t>(reach_);
    for (auto lag = -reach; lag <= reach; ++lag) {
        const auto at = static_cast<std::size_t>(lag < 0 ? lag + std::ssize(counts) : lag);
        const double n = std::round(counts[at]);
        if (n < leastPairs) {
            continue;
        }
        const double spreadX = xx[at] - (x[at] * x[at] / n);
        const double spreadY = yy[at] - (y[at] * y[at] / n);
        if (spreadX > noiseX && spreadY > noiseY) {
            const double r = (xy[at] - (x[at] * y[at] / n)) / std::sqrt(spreadX * spreadY);
            found.push_back({lag, std::clamp(r, -1.0, 1.0), static_cast<std::size_t>(n)});
            most = std::max(most, found.back().count);
        }
    }
    std::erase_if(found, [&](const AtLag& point) { return point.count * 4 < most; });
    return found;
}

std::optional<LaggedCorrelation::AtLag> strongestLag(std::span<const LaggedCorrelation::AtLag> curve) {
    if (curve.empty()) {
        return std::nullopt;
    }
    auto best = std::ranges::max_element(curve, {}, [](const auto& point) {
        return std::abs(point.r) * std::sqrt(static_cast<double>(point.count));
    });
    // Weighting by pairs pulls a broad peak a bin or two towards lag 0, so climb to the top of the peak.
    for (const int step : {1, -1}) {
        while ((step > 0 ? best + 1 != curve.end() : best != curve.begin()) &&
               std::abs(best[step].r) > std::abs(best->r) + 1e-12) {
            best += step;
        }
    }
    return *best;
}

} // namespace faultline::stats
