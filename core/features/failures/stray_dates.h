#pragma once

#include "core/features/failures/periods.h"

#include <cstdint>

// Dates that a wrong clock wrote, such as 1970 from a node that has not yet asked for the time.
namespace faultline::failures {

/// Dates further apart than this belong to different runs.
inline constexpr Duration longestGapInRun = std::chrono::days(1);

/// Dated lines that follow each other closely in time.
struct DateRun {
    Period period;
    std::size_t lines = 1;
    /// The first and the last of their places in their file.
    std::uint32_t firstOrdinal = 0;
    std::uint32_t lastOrdinal = 0;

    void add(const DateRun& other);
};

/// The times of the runs that lie years from the rest.
Periods farStrays(std::vector<DateRun> runs);
/// Also those that are only weeks off, where the rest of one file leaves no doubt of its time.
Periods straysOfFile(std::vector<DateRun> runs);

/// From the first time to the last, leaving out those that lie years from the rest.
std::optional<Period> spanWithoutStrays(std::span<const Time> times);

} // namespace faultline::failures
