#pragma once

#include <cstddef>
#include <functional>
#include <future>

namespace faultline {

/// How many threads it pays to run at once.
std::size_t coreCount();

/// Starts `work` at once on the program's one pool of threads. The pool grows when none is idle, so work may
/// wait for other work. Throws std::system_error if it cannot grow. Destroying the future does not wait.
std::future<void> startInPool(std::function<void()> work);

/// Calls `task` with each index below `count`, on all cores, starting them in order.
/// After an exception no further task starts, and the first is thrown on.
void parallelFor(std::size_t count, const std::function<void(std::size_t index)>& task);

} // namespace faultline
