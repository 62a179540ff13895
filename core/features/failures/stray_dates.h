#pragma once

#include "core/features/failures/periods.h"

#include <cstdint>

// Dates that a wrong clock wrote, such as 1970 from a node that has not yet asked for the time.
namespace faultline::failures {

/// Dates further apart than this belong to different runs.
inline constexpr Duration longestGapInRun = std::chrono::days(1);

/// Dated lines with no gap over `longestGapInRun` between them.
struct DateRun {
    Period period;
    std::size_t lines = 1;
    /// The least and the greatest Log::ordinal() of its lines.
    std::uint32_t firstOrdinal = 0;
    std::uint32_t lastOrdinal = 0;

    void add(const DateRun& other);
};

/// The periods of the runs that lie years from the rest.
Periods farStrays(std::vector<DateRun> runs);
/// As farStrays(), for one file. It also finds runs only weeks off, if the rest of the file agrees.
Periods straysOfFile(std::vector<DateRun> runs);

/// From the first time to the last, leaving out those that lie years from the rest.
std::optional<Period> spanWithoutStrays(std::span<const Time> times);

} // namespace faultline::failures
