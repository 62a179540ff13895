#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/cluster/log_clock.h"
#include "core/logstore/storage.h"

#include <algorithm>
#include <numeric>

namespace faultline {
namespace {

/// Cuts time into equal buckets between the quantiles of a sample, which a stray 1970 does not stretch.
class Buckets {
public:
    explicit Buckets(const PackedNumbers& times)
        : count_(std::clamp<std::size_t>(times.size() / 512, 2, std::size_t{1} << 15U)) {
        constexpr std::size_t sampled = 4096;
        std::vector<Time> sample;
        for (std::size_t at = 0; at < times.size(); at += (times.size() / sampled) + 1) {
            sample.push_back(timeFromMicros(times[at]));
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
std::vector<LogRow> rowsByTime(const PackedNumbers& times) {
    const auto timeOf = [&](LogRow row) { return timeFromMicros(times[row]); };
    const Buckets buckets(times);
    std::vector<std::size_t> ends(buckets.count() + 1);
    for (LogRow row = 0; row < times.size(); ++row) {
        ++ends[buckets.of(timeOf(row)) + 1];
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<LogRow> rows(times.size());
    for (LogRow row = 0; row < times.size(); ++row) {
        rows[ends[buckets.of(timeOf(row))]++] = row;
    }
    parallelFor(buckets.count() - 1, [&](std::size_t bucket) {
        const auto first = bucket == 0 ? 0 : ends[bucket - 1];
        const auto own = std::span(rows).subspan(first, ends[bucket] - first);
        auto keyed = mapped(own, [&](LogRow row) { return std::pair(timeOf(row), row); });
        if (!std::ranges::is_sorted(keyed)) {
            std::ranges::sort(keyed);
            std::ranges::transform(keyed, own.begin(), [](const auto& entry) { return entry.second; });
        }
    });
    return rows;
}

} // namespace

void sortByTime(LogStorage& storage) {
    storage.pick(rowsByTime(storage.times));
}

} // namespace faultline
