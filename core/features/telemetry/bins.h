#pragma once

#include "core/base/period.h"

#include <algorithm>

namespace faultline::telemetry {

/// Equal time bins, counted from 1970, so that any two series line up and days start at 00:00 UTC.
struct Bins {
    Duration step = std::chrono::seconds(1);
    std::int64_t first = 0;
    std::size_t count = 0;

    static std::int64_t numberOf(Time time, Duration step) {
        const auto micros = microsOf(time);
        return (micros / step.count()) - (micros % step.count() < 0 ? 1 : 0);
    }
    static Bins over(const Period& period, Duration step) {
        const auto from = numberOf(period.start, step);
        return {step, from, static_cast<std::size_t>(numberOf(period.end, step) - from + 1)};
    }

    std::int64_t end() const { return first + static_cast<std::int64_t>(count); }
    /// The start of a bin. start(count) is the end of the last.
    Time start(std::size_t bin) const { return Time(step * (first + static_cast<std::int64_t>(bin))); }
    /// The bin of a time, which must lie in one of them.
    std::size_t of(Time time) const { return static_cast<std::size_t>(numberOf(time, step) - first); }
    /// The part of `period` that the bins cover. It ends before it starts if there is none.
    Period clip(const Period& period) const {
        return {std::max(period.start, start(0)), std::min(period.end, start(count) - Duration(1))};
    }
    /// The bins that both have. Their steps must be equal.
    Bins shared(const Bins& other) const {
        const auto from = std::max(first, other.first);
        return {step, from,
                static_cast<std::size_t>(std::max<std::int64_t>(0, std::min(end(), other.end()) - from))};
    }
    auto operator<=>(const Bins&) const = default;
};

/// A longer series is refused: each takes some tens of bytes a bin while it is correlated.
inline constexpr std::size_t mostBins = 2'000'000;

/// The shortest round bin width, of a second or more, that is about `least` or longer.
Duration roundStep(Duration least);

} // namespace faultline::telemetry
