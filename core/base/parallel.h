#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <ranges>
#include <vector>

namespace faultline {

/// How many threads it pays to run at once.
std::size_t coreCount();

/// Starts `work` at once on the program's one pool of threads. The pool grows when none is idle, so work may
/// wait for other work. Throws std::system_error if it cannot grow. Destroying the future does not wait.
std::future<void> startInPool(std::function<void()> work);

/// Calls `task` with each index below `count`, on all cores, starting them in order.
/// After an exception no further task starts, and the first is thrown on.
void parallelFor(std::size_t count, const std::function<void(std::size_t index)>& task);

/// Cuts the indexes below `count` into ranges of `batchSize`, and gives the result of `task` for each, in
/// order.
auto parallelBatches(std::size_t count, std::size_t batchSize, const auto& task) {
    const auto batch = [&](std::size_t at) {
        return std::views::iota(static_cast<std::uint32_t>(at * batchSize),
                                static_cast<std::uint32_t>(std::min(count, (at + 1) * batchSize)));
    };
    std::vector<decltype(task(batch(0)))> results((count + batchSize - 1) / batchSize);
    parallelFor(results.size(), [&](std::size_t at) { results[at] = task(batch(at)); });
    return results;
}

} // namespace faultline
