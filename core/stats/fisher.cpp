#include "core/stats/fisher.h"

#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <cmath>

namespace faultline::stats {
namespace {

double logChoose(std::size_t n, std::size_t k) {
    const auto logFactorial = [](std::size_t x) { return boost::math::lgamma(static_cast<double>(x) + 1); };
    return logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

} // namespace

double fisherExact(std::size_t hits, std::size_t chosen, std::size_t marked, std::size_t total) {
    // Summed here, since Boost's hypergeometric distribution factorises, which is slow for large counts.
    const double all = logChoose(total, chosen);
    double p = 0;
    for (auto count = hits; count <= std::min(chosen, marked); ++count) {
        const double term =
            std::exp(logChoose(marked, count) + logChoose(total - marked, chosen - count) - all);
        p += term;
        if (term <= p * 1e-16 && count * total > chosen * marked) {
            break;
        }
    }
    return std::min(p, 1.0);
}

} // namespace faultline::stats
