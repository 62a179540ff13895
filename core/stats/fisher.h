#pragma once

#include <cstddef>

namespace faultline::stats {

/// Fisher's exact test, one-sided: the chance that `hits` or more of `chosen` items are marked,
/// when they are drawn from `total` items of which `marked` are.
double fisherExact(std::size_t hits, std::size_t chosen, std::size_t marked, std::size_t total);

} // namespace faultline::stats
