#include "core/ingest/ordered_pool.h"

#include "core/base/parallel.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

/// Enough to keep the cores busy while the submitting thread waits for the disk.
constexpr std::size_t mostBytesUnderWay = std::size_t{64} << 20U;
/// The least that a task counts for, so that very many small files reach the limit too.
constexpr std::size_t leastBytes = std::size_t{64} << 10U;

} // namespace

OrderedPool::~OrderedPool() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    wake_.notify_all();
    std::ranges::for_each(workers_, &std::future<void>::wait);
}

void OrderedPool::serve() {
    while (true) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
        if (closing_) {
            return;
        }
        auto task = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        task();
    }
}

void OrderedPool::submit(std::size_t bytes, std::function<Result()> work) {
    std::packaged_task<Result()> task(std::move(work));
    pending_.push_back({std::max(bytes, leastBytes), task.get_future()});
    pendingBytes_ += pending_.back().bytes;
    try {
        if (workers_.size() < coreCount()) {
            workers_.reserve(coreCount());
            workers_.push_back(startInPool([this] { serve(); }));
        }
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch)
        // Under a limit on memory or processes, the threads that did start do the work, or else this thread
        // does.
    }
    if (workers_.empty()) {
        task();
    } else {
        const std::scoped_lock lock(mutex_);
        waiting_.push_back(std::move(task));
    }
    wake_.notify_one();
    collect(mostBytesUnderWay);
}

void OrderedPool::then(Result step) {
    std::promise<Result> ready;
    ready.set_value(std::move(step));
    pending_.push_back({leastBytes, ready.get_future()});
    pendingBytes_ += leastBytes;
    collect(mostBytesUnderWay);
}

void OrderedPool::finish() {
    collect(0);
}

void OrderedPool::collect(std::size_t mostBytes) {
    while (!pending_.empty() &&
           (pendingBytes_ > mostBytes ||
            pending_.front().result.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
        auto first = std::move(pending_.front());
        pending_.pop_front();
        pendingBytes_ -= first.bytes;
        first.result.get()();
    }
}

} // namespace faultline::ingest
