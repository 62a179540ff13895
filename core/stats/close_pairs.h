#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace faultline::stats {

/// Counts the pairs of events that lie within a window of each other, in one sweep and without listing them.
class ClosePairs {
public:
    ClosePairs() = default;
    /// `times` are sorted. A pair exactly a window apart counts.
    ClosePairs(std::span<const std::int64_t> times, std::int64_t window) { reset(times, window); }
    /// As the constructor, but reuses the memory.
    void reset(std::span<const std::int64_t> times, std::int64_t window);

    std::uint64_t all() const { return all_; }
    /// The earliest event within the window before `event`, which may be `event` itself.
    std::uint32_t firstCloseTo(std::size_t event) const { return first_[event]; }
    /// Counts the close pairs with equal labels. Each event has one label, below `labelCount`.
    std::uint64_t sharing(std::span<const std::uint32_t> labels, std::size_t labelCount) const;

private:
    std::vector<std::uint32_t> first_;
    std::uint64_t all_ = 0;
};

} // namespace faultline::stats
