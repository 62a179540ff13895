#include "core/base/parallel.h"
#include "core/cluster/log_clock.h"
#include "core/logstore/storage.h"

#include <algorithm>
#include <numeric>

namespace faultline {
namespace {

constexpr std::size_t rowsPerTask = std::size_t{1} << 16U;

/// Cuts time into equal buckets between the quantiles of a sample, which a stray 1970 does not stretch.
class Buckets {
public:
    explicit Buckets(std::span<const Time> times)
        : count_(std::clamp<std::size_t>(times.size() / 512, 2, std::size_t{1} << 15U)) {
        constexpr std::size_t sampled = 4096;
        std::vector<Time> sample;
        for (std::size_t at = 0; at < times.size(); at += (times.size() / sampled) + 1) {
            sample.push_back(times[at]);
        }
        std::erase(sample, offTheClock);
        std::ranges::sort(sample);
        if (!sample.empty()) {
            low_ = sample[sample.size() / 1000];
            high_ = sample[sample.size() - 1 - (sample.size() / 1000)];
            perMicrosecond_ =
                static_cast<double>(count_ - 2) / static_cast<double>((high_ - low_).count() + 1);
        }
    }

    std::size_t count() const { return count_; }
    /// The last is for the lines off the clock.
    std::size_t of(Time time) const {
        return time == offTheClock ? count_ - 1
                                   : static_cast<std::size_t>(
                                         static_cast<double>((std::clamp(time, low_, high_) - low_).count()) *
                                         perMicrosecond_);
    }

private:
    std::size_t count_;
    Time low_;
    Time high_;
    double perMicrosecond_ = 0;
};

/// A sort by comparison alone takes five times as long, and twice the memory.
void sortOrdinals(std::span<const Time> times, std::span<std::uint32_t> ordinals) {
    const Buckets buckets(times);
    std::vector<std::size_t> ends(buckets.count() + 1);
    std::ranges::for_each(times, [&](Time time) { ++ends[buckets.of(time) + 1]; });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (std::uint32_t ordinal = 0; ordinal < times.size(); ++ordinal) {
        ordinals[ends[buckets.of(times[ordinal])]++] = ordinal;
    }
    parallelFor(buckets.count() - 1, [&](std::size_t bucket) {
        const auto first = bucket == 0 ? 0 : ends[bucket - 1];
        const auto own = ordinals.subspan(first, ends[bucket] - first);
        if (std::ranges::is_sorted(own, {}, [&](auto ordinal) { return times[ordinal]; })) {
            return;
        }
        std::vector<std::pair<Time, std::uint32_t>> keyed(own.size());
        std::ranges::transform(own, keyed.begin(),
                               [&](auto ordinal) { return std::pair(times[ordinal], ordinal); });
        std::ranges::sort(keyed);
        std::ranges::transform(keyed, own.begin(), [](const auto& entry) { return entry.second; });
    });
}

template <typename T>
void reorder(std::vector<T>& column, std::span<const std::uint32_t> ordinals) {
    std::vector<T> ordered(column.size());
    parallelFor((column.size() + rowsPerTask - 1) / rowsPerTask, [&](std::size_t task) {
        for (auto row = task * rowsPerTask; row < std::min((task + 1) * rowsPerTask, column.size()); ++row) {
            ordered[row] = column[ordinals[row]];
        }
    });
    column = std::move(ordered);
}

} // namespace

void sortByTime(LogStorage& storage) {
    storage.ordinals.resize(storage.nodes.size());
    if (std::ranges::is_sorted(storage.times)) {
        std::iota(storage.ordinals.begin(), storage.ordinals.end(), 0);
    } else {
        sortOrdinals(storage.times, storage.ordinals);
        reorder(storage.times, storage.ordinals);
        reorder(storage.nodes, storage.ordinals);
        reorder(storage.kinds, storage.ordinals);
    }
    storage.times.erase(std::ranges::lower_bound(storage.times, offTheClock), storage.times.end());
}

} // namespace faultline
