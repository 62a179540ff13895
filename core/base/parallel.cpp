#include "core/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace faultline {

std::size_t coreCount() {
    // On a login node with hundreds of cores, more would only cost memory and annoy the neighbours.
    constexpr unsigned most = 16;
    static const auto count = std::clamp(std::thread::hardware_concurrency(), 1U, most);
    return count;
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& task) {
    std::atomic<std::size_t> next = 0;
    std::once_flag failed;
    std::exception_ptr failure;
    const auto work = [&] {
        try {
            for (auto index = next++; index < count; index = next++) {
                task(index);
            }
        } catch (...) {
            next = count;
            std::call_once(failed, [&] { failure = std::current_exception(); });
        }
    };
    {
        std::vector<std::jthread> helpers;
        try {
            while (helpers.size() + 1 < std::min(count, coreCount())) {
                helpers.emplace_back(work);
            }
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch)
            // Under a cap on memory or on processes, the threads that did start do all the work.
        }
        work();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace faultline
