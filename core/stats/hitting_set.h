#pragma once

#include <cstdint>
#include <vector>

namespace faultline::stats {

/// What the smallest sets that meet every one of some given sets agree on.
struct HittingSets {
    /// In every smallest set.
    std::vector<std::uint32_t> certain;
    /// In some and not in others. Where the search would take too long, every element of that part.
    std::vector<std::uint32_t> possible;
};

/// No set may be empty.
HittingSets smallestHittingSets(std::vector<std::vector<std::uint32_t>> sets);

} // namespace faultline::stats
