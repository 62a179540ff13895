#pragma once

#include "core/base/time.h"

#include <optional>

namespace faultline {

using Duration = std::chrono::microseconds;

constexpr double secondsOf(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}
constexpr Duration durationOfSeconds(double seconds) {
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// A stretch of time. Both ends count.
struct Period {
    Time start;
    Time end;

    Duration length() const { return end - start; }
    bool has(Time time) const { return start <= time && time <= end; }
    /// How much of it lies within `other`.
    Duration overlap(const Period& other) const {
        return std::max(Duration(), std::min(end, other.end) - std::max(start, other.start));
    }
    bool operator==(const Period&) const = default;
};

/// Extends `span` to hold `more`. An absent span becomes `more`.
inline void widen(std::optional<Period>& span, const Period& more) {
    span =
        Period{std::min(more.start, span.value_or(more).start), std::max(more.end, span.value_or(more).end)};
}

} // namespace faultline
