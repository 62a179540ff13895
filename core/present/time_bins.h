#pragma once

#include "core/present/figure.h"

namespace faultline {

/// A stretch of time in equal parts.
struct TimeBins {
    static constexpr std::size_t count = 240;

    Time from;
    Time to;

    /// Bins of a round width that reach past both ends of `period`. They stay in place as the period moves.
    static TimeBins around(const Period& period);

    /// With `count`, the end of the last.
    Time start(std::size_t bin) const;
    Duration width() const { return (to - from) / count; }
    /// Absent outside them. The last bin includes its end.
    std::optional<std::size_t> binOf(Time time) const;
    Axis axis() const { return {"Time", secondsOf(from), secondsOf(to), Axis::Scale::time}; }
    /// "5 min from 2026-03-01 04:05:00 UTC"
    std::string describe(std::size_t bin) const;
};

} // namespace faultline
