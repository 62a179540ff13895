#pragma once

#include <rapidcheck/Assertions.h>

#include <functional>
#include <string>
#include <utility>
#include <vector>

// Property tests, run by rapidcheck. Its generators take long to compile, so only property.cpp includes them.
namespace faultline::testing {

/// Runs `property`, which draws its input with the functions below and checks with RC_ASSERT. If it fails,
/// the smallest input that fails it is printed. The seed is fixed, unless RC_PARAMS is set.
bool holds(int trials, const std::function<void()>& property);

/// From 0 to `limit` - 1. It shrinks towards 0.
std::size_t anyBelow(std::size_t limit);
/// Finite, and of any size.
double anyDouble();
std::string anyBytes();

template <typename T>
void shuffleAnyhow(std::vector<T>& items) {
    for (std::size_t at = 0; at < items.size(); ++at) {
        std::swap(items[at], items[at + anyBelow(items.size() - at)]);
    }
}

} // namespace faultline::testing
