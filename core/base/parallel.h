#pragma once

#include <cstddef>
#include <functional>

namespace faultline {

/// How many threads it pays to run at once.
std::size_t coreCount();

/// Calls `task` with each index below `count`, on all cores, starting them in order.
/// After an exception no further task starts, and the first is thrown on.
void parallelFor(std::size_t count, const std::function<void(std::size_t index)>& task);

} // namespace faultline
