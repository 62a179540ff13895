#pragma once

#include "core/features/fabric/fabric.h"

namespace faultline::fabric {

/// What the readings of one counter come to. A counter is reset at a boot or by hand, and stops at its limit.
struct CounterCourse {
    enum class Basis : std::uint8_t {
        /// One reading, or several too close together or in no known order. `amount` is the count.
        size,
        /// `amount` is what it grew by in the last day of its readings, or between the last two.
        growth,
        /// It has grown by `amount` in its last week, but by little in its last day.
        earlierGrowth,
        /// It was at its limit before, and still is, so its growth is not known. `amount` is the limit.
        stuck
    };

    const CounterSeries* series = nullptr;
    Basis basis = Basis::size;
    double amount = 0;
    /// The readings between which it grew; for any other basis, both are the one that counts.
    const CounterSeries::Reading* from = nullptr;
    const CounterSeries::Reading* to = nullptr;
    bool wasReset = false;
    /// The reading `to` is the most that the counter can hold.
    bool isSaturated = false;

    /// For a growth, at least 1.
    double days() const;
};

/// A growth in the last day that is below `leastPerDay` is put together with that of the week.
CounterCourse courseOf(const Fabric& fabric, const CounterSeries& series, double leastPerDay);

} // namespace faultline::fabric
