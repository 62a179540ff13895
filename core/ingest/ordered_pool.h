#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

namespace faultline::ingest {

/// Does work on all cores, and hands the results back in the order in which the work was given.
/// One thread gives the work and gets the results. It is made to wait when it gets too far ahead.
class OrderedPool {
public:
    using Result = std::function<void()>;

    OrderedPool() = default;
    OrderedPool(const OrderedPool&) = delete;
    OrderedPool& operator=(const OrderedPool&) = delete;
    /// Drops what has not been done.
    ~OrderedPool();

    /// `work` runs on any thread. What it returns, or throws, comes on this one during a later call.
    /// `bytes` is about what it holds until then.
    void submit(std::size_t bytes, std::function<Result()> work);
    /// Runs `step` on this thread, after the results of all the work before it.
    void then(Result step);
    void finish();

private:
    void serve();
    /// Takes the results that are ready, and waits for more while over `mostBytes` are under way.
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
    std::vector<std::future<void>> workers_;
};

} // namespace faultline::ingest
