#include "core/stats/chance_line.h"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>

namespace faultline::stats {
namespace {

/// The MAD of n normal values is as precise as the standard deviation of 0.37 n.
constexpr double madEfficiency = 0.37;

double normalAbove(double chance) {
    return quantile(complement(boost::math::normal(), chance));
}

/// The factor by which the lowest of `parts` normal values has a longer tail than its quartiles suggest.
double stretchOfLowest(double parts, double chance) {
    const auto depthAt = [&](double share) { return normalAbove(-std::expm1(std::log1p(-share) / parts)); };
    const double scale = (depthAt(0.25) - depthAt(0.75)) / (2 * normalAbove(0.25));
    return (depthAt(chance) - depthAt(0.5)) / scale / normalAbove(chance);
}

/// The noise as a standard deviation. If most values are equal, `robustScale` is a mean deviation, which bad
/// members inflate. The noise is then bounded by the rounding to the last printed digit.
double noiseOf(const Summary& values) {
    const double bound = lastDigitOf(values.median, values.min) / 2 / normalAbove(0.25);
    return values.mad > 0 ? values.robustScale : std::min(values.robustScale, bound);
}

} // namespace

double lastDigitOf(double one, double other) {
    constexpr int mostDecimals = 11;
    for (int decimals = 0; decimals <= mostDecimals; ++decimals) {
        const double scale = std::pow(10, decimals);
        if (std::round(one * scale) / scale == one && std::round(other * scale) / scale == other) {
            return 1 / scale;
        }
    }
    return 0;
}

double ChanceLines::studentT(double freedom, double chance) {
    const auto [entry, added] = quantiles_.try_emplace({freedom, chance});
    if (added) {
        entry->second = quantile(complement(boost::math::students_t(freedom), chance));
    }
    return entry->second;
}

std::optional<double> ChanceLines::lowLine(const Summary& members, const std::optional<Summary>& parts,
                                           double chance) {
    if (members.count < 3) {
        return std::nullopt;
    }
    chance = std::min(chance, 0.25);
    const auto count = static_cast<double>(members.count);
    // A few values may agree to the last printed digit by luck, which does not show that there is no noise.
    const double leastNoise = std::abs(members.median) / 1000;

    // Two tests each get half of `chance`. The MAD test is not misled by other bad members. Comparing the
    // lowest value with the mean and deviation of the rest is far more sensitive in a small group.
    const double byMad = members.median - (studentT(madEfficiency * count, chance / 2) *
                                           std::max(noiseOf(members), leastNoise));
    const double gap = members.mean - members.min;
    const double squares =
        (std::pow(members.stdev.value_or(0), 2) * (count - 1)) - (gap * gap * count / (count - 1));
    const double deviation = std::max(std::sqrt(std::max(squares, 0.0) / (count - 2)), leastNoise);
    const double byRest = members.mean + (gap / (count - 1)) -
                          (studentT(count - 2, chance / 2) * deviation * std::sqrt(count / (count - 1)));
    const double line = std::min(std::max(byMad, byRest), members.median);
    if (!parts) {
        return line;
    }
    // `stretched` is right for independent parts. For correlated parts, `byParts` is the tighter line.
    const double each = static_cast<double>(parts->count) / count;
    const double stretched = members.median - ((members.median - line) * stretchOfLowest(each, chance));
    const double byParts =
        parts->median - (studentT(madEfficiency * each * count, chance / each) * parts->robustScale);
    return std::min(line, std::max(stretched, byParts));
}

Summary mirrored(Summary summary) {
    summary.mean = -summary.mean;
    summary.median = -summary.median;
    summary.min = -std::exchange(summary.max, -summary.min);
    return summary;
}

} // namespace faultline::stats
