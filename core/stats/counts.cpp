#include "core/stats/counts.h"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace faultline::stats {
namespace {

using CountPolicy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

} // namespace

double binomialTail(std::size_t hits, std::size_t trials, double chance) {
    if (hits == 0 || hits > trials) {
        return hits == 0 ? 1 : 0;
    }
    return boost::math::ibeta(static_cast<double>(hits), static_cast<double>(trials - hits + 1),
                              std::clamp(chance, 0.0, 1.0), CountPolicy());
}

double logPoissonTail(std::size_t count, double mean) {
    if (count == 0 || mean <= 0) {
        return count == 0 ? 0 : -HUGE_VAL;
    }
    const auto k = static_cast<double>(count);
    if (mean > k / 2) {
        if (const double tail = boost::math::gamma_p(k, mean, CountPolicy()); tail > 0) {
            return std::log(tail);
        }
    }
    // The tail is its first term, times the sum of all its terms' ratios to the first.
    double sum = 1;
    double term = 1;
    for (auto next = count + 1; term > 1e-15; ++next) {
        sum += term *= mean / static_cast<double>(next);
    }
    return (k * std::log(mean)) - mean - boost::math::lgamma(k + 1, CountPolicy()) + std::log(sum);
}

std::vector<double> falseDiscoveryRates(std::span<const double> p, std::size_t tests) {
    std::vector<std::size_t> order(p.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t at) { return p[at]; });
    std::vector<double> q(p.size());
    double least = 1;
    for (auto rank = order.size(); rank > 0; --rank) {
        const auto at = order[rank - 1];
        q[at] = least = std::min(least, p[at] * static_cast<double>(tests) / static_cast<double>(rank));
    }
    return q;
}

} // namespace faultline::stats
