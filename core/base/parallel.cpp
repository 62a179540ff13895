#include "core/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace faultline {
namespace {

class Pool {
public:
    std::future<void> start(std::function<void()> work) {
        const std::scoped_lock lock(mutex_);
        if (idle_ == waiting_.size()) {
            std::thread([this] { serve(); }).detach();
            ++idle_;
        }
        wake_.notify_one();
        return waiting_.emplace_back(Task{std::move(work)}).done.get_future();
    }

private:
    struct Task {
        std::function<void()> work;
        std::promise<void> done = {};
    };

    [[noreturn]] void serve() {
        std::unique_lock lock(mutex_);
        while (true) {
            wake_.wait(lock, [&] { return !waiting_.empty(); });
            auto task = std::move(waiting_.front());
            waiting_.pop_front();
            --idle_;
            lock.unlock();
            std::exception_ptr failure;
            try {
                std::exchange(task.work, nullptr)();
            } catch (...) {
                failure = std::current_exception();
            }
            // It is idle before the caller learns of the end, so the caller's next task needs no new thread.
            lock.lock();
            ++idle_;
            failure ? task.done.set_exception(failure) : task.done.set_value();
        }
    }

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<Task> waiting_;
    std::size_t idle_ = 0;
};

} // namespace

std::future<void> startInPool(std::function<void()> work) {
    // Never destroyed, since its threads still wait on it when the program ends.
    static auto* const pool = new Pool;
    return pool->start(std::move(work));
}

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
    std::vector<std::future<void>> helpers;
    helpers.reserve(coreCount());
    try {
        while (helpers.size() + 1 < std::min(count, coreCount())) {
            helpers.push_back(startInPool(work));
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
        // Under a cap on memory or on processes, the threads that did start do all the work.
    }
    work();
    std::ranges::for_each(helpers, &std::future<void>::wait);
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace faultline
