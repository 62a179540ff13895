#include "core/stats/summary.h"

#include <boost/accumulators/accumulators.hpp>
#include <boost/accumulators/statistics/max.hpp>
#include <boost/accumulators/statistics/mean.hpp>
#include <boost/accumulators/statistics/min.hpp>
#include <boost/accumulators/statistics/stats.hpp>
#include <boost/accumulators/statistics/variance.hpp>

#include <algorithm>
#include <cmath>

namespace faultline::stats {
namespace {

namespace accumulators = boost::accumulators;
namespace tag = accumulators::tag;

// These scale the MAD and the mean deviation to the standard deviation of normal data.
constexpr double madPerSigma = 0.6745;
constexpr double sigmaPerMeanDeviation = 1.2533;

/// Differences below this share of a value are rounding, as between 0.3 and the median of 0.2 and 0.4.
constexpr double roundingNoise = 1e-12;

} // namespace

double quantile(std::vector<double> values, double fraction) {
    const double position = fraction * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
    std::ranges::nth_element(values, below);
    const double weight = position - std::floor(position);
    return weight == 0 ? *below : std::lerp(*below, *std::min_element(below + 1, values.end()), weight);
}

double median(std::vector<double> values) {
    return quantile(std::move(values), 0.5);
}

std::optional<Summary> summarise(std::span<const double> values) {
    if (values.empty()) {
        return std::nullopt;
    }
    // Boost's median is only an estimate, which is not good enough for a threshold.
    Summary summary{.count = values.size(), .median = median({values.begin(), values.end()})};

    accumulators::accumulator_set<double, accumulators::stats<tag::mean, tag::variance, tag::min, tag::max>>
        moments;
    accumulators::accumulator_set<double, accumulators::stats<tag::mean>> meanDeviation;
    std::vector<double> deviations;
    deviations.reserve(values.size());
    for (const double value : values) {
        const double deviation = std::abs(value - summary.median);
        deviations.push_back(deviation > roundingNoise * std::abs(summary.median) ? deviation : 0);
        moments(value);
        meanDeviation(deviations.back());
    }
    summary.mean = accumulators::mean(moments);
    summary.min = accumulators::min(moments);
    summary.max = accumulators::max(moments);
    summary.mad = median(std::move(deviations));
    summary.robustScale = summary.mad > 0 ? summary.mad / madPerSigma
                                          : sigmaPerMeanDeviation * accumulators::mean(meanDeviation);
    if (const auto n = static_cast<double>(values.size()); n > 1) {
        summary.stdev =
            summary.robustScale > 0 ? std::sqrt(accumulators::variance(moments) * n / (n - 1)) : 0;
    }
    return summary;
}

std::optional<double> Summary::z(double value) const {
    return stdev.value_or(0) > 0 ? std::optional((value - mean) / *stdev) : std::nullopt;
}

std::optional<double> Summary::modifiedZ(double value) const {
    return robustScale > 0 ? std::optional((value - median) / robustScale) : std::nullopt;
}

} // namespace faultline::stats
