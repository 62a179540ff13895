#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace faultline::ingest {

/// A thread pool that returns results in the order in which the work was submitted. One thread submits the
/// work and receives the results. It blocks when too much work is pending.
class OrderedPool {
public:
    using Result = std::function<void()>;

    OrderedPool() = default;
    OrderedPool(const OrderedPool&) = delete;
    OrderedPool& operator=(const OrderedPool&) = delete;
    /// Drops the work that has not started.
    ~OrderedPool();

    /// Runs `work` on any thread. A later call on this thread runs the function that it returned, or rethrows
    /// its exception. `bytes` is roughly the memory that it holds until then.
    void submit(std::size_t bytes, std::function<Result()> work);
    /// Runs `step` on this thread, after the results of all the work before it.
    void then(Result step);
    void finish();

private:
    void serve();
    /// Runs the results that are ready, and waits for more while over `mostBytes` are pending.
    void collect(std::size_t mostBytes);

    struct Pending {
        std::size_t bytes = 0;
        std::future<Result> result;
    };
    std::deque<Pending> pending_;
    std::size_t pendingBytes_ = 0;

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<std::packaged_task<Result()>> waiting_;
    bool closing_ = false;
    std::vector<std::jthread> workers_;
};

} // namespace faultline::ingest
