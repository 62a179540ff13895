#include "core/stats/random.h"

#include <boost/math/special_functions/erf.hpp>

#include <cmath>
#include <numbers>

namespace faultline::stats {

double Random::lowestNormal(std::size_t count) {
    using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const double lowestUniform = -std::expm1(std::log(uniform()) / static_cast<double>(count));
    return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * lowestUniform, InDoubles());
}

} // namespace faultline::stats
