#pragma once

#include <cstdint>
#include <vector>

namespace faultline::stats {

/// The elements of the minimum hitting sets: the smallest sets that intersect each of some given sets.
struct HittingSets {
    /// The elements that are in every minimum hitting set.
    std::vector<std::uint32_t> certain;
    /// The elements that are in only some. If a search runs out of time, all the elements that it covers.
    std::vector<std::uint32_t> possible;
};

/// None of `sets` may be empty.
HittingSets smallestHittingSets(std::vector<std::vector<std::uint32_t>> sets);

} // namespace faultline::stats
