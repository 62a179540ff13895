#include "tests/support/property.h"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cmath>
#include <cstdlib>
#include <iostream>

namespace faultline::testing {

bool holds(int trials, const std::function<void()>& property) {
    // rc::check() takes its seed and its number of trials only from the environment.
    const auto parameters = std::getenv("RC_PARAMS") != nullptr
                                ? rc::detail::configuration().testParams
                                : rc::detail::TestParams{.seed = 1, .maxSuccess = trials};
    rc::detail::TestListenerAdapter silent;
    const auto result =
        rc::detail::checkProperty(rc::detail::toProperty([&] { property(); }), {}, parameters, silent, {});
    const bool passed = result.is<rc::detail::SuccessResult>();
    if (!passed) {
        rc::detail::printResultMessage(result, std::cerr);
    }
    return passed;
}

std::size_t anyBelow(std::size_t limit) {
    // Otherwise the early trials would draw only from the start of the range.
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
}

double anyDouble() {
    return std::ldexp(*rc::gen::arbitrary<double>(), static_cast<int>(anyBelow(1'800)) - 900);
}

std::string anyBytes() {
    return *rc::gen::container<std::string>(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<char>()));
}

} // namespace faultline::testing
