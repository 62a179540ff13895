#include "core/stats/close_pairs.h"

namespace faultline::stats {

void ClosePairs::reset(std::span<const std::int64_t> times, std::int64_t window) {
    first_.resize(times.size());
    all_ = 0;
    std::uint32_t first = 0;
    for (std::size_t at = 0; at < times.size(); ++at) {
        while (times[at] - times[first] > window) {
            ++first;
        }
        first_[at] = first;
        all_ += at - first;
    }
}

std::uint64_t ClosePairs::sharing(std::span<const std::uint32_t> labels, std::size_t labelCount) const {
    // Each label has a queue of its events in the window, updated only when the label comes again. Usually
    // the whole queue has expired, and that branch is far easier to predict than how many events have.
    struct Queue {
        std::uint32_t size = 0;
        std::uint32_t oldest = 0;
        /// The index after its newest event.
        std::uint32_t end = 0;
    };
    std::vector<Queue> queues(labelCount);
    std::vector<std::uint32_t> next(first_.size());
    std::uint64_t pairs = 0;
    for (std::uint32_t at = 0; at < first_.size(); ++at) {
        auto& queue = queues[labels[at]];
        if (queue.end <= first_[at]) {
            queue = {1, at, at + 1};
            continue;
        }
        for (; queue.oldest < first_[at]; --queue.size) {
            queue.oldest = next[queue.oldest];
        }
        pairs += queue.size++;
        next[queue.end - 1] = at;
        queue.end = at + 1;
    }
    return pairs;
}

} // namespace faultline::stats
