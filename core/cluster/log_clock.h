#pragma once

#include "core/cluster/log_records.h"

#include <span>

// From what lines say of their time to the one UTC clock.
namespace faultline {

/// The wall clock of a stamp without a year, in `year`. Where that has no 29 February, it is 1 March.
Time inYear(std::int64_t yearless, int year);

/// Counts the New Years among a file's stamps, which must come in the file's order.
class NewYears {
public:
    /// How many years this stamp lies after the first. A line that is written late may step back over one.
    int yearsAt(std::int64_t yearless);

    /// A host whose clock was reset makes a log leap by months, and then return to where it was.
    enum class Move : std::uint8_t { step, leap, back };
    Move lastMove() const { return move_; }

private:
    std::optional<std::int64_t> last_;
    int years_ = 0;
    Move move_ = Move::step;
    /// The stamp and the count before the last leap.
    std::optional<std::pair<std::int64_t, int>> leftAt_;
};

/// What the user or the import settled about one file's clock.
struct LogClock {
    Zone zone;
    int year = 0;
    /// Added to every time.
    std::chrono::microseconds shift{};
    /// Puts uptimes on the clock.
    std::optional<Time> boot;
};

/// Sorts after every real time.
inline constexpr Time offTheClock = Time::max();

/// What it took to put a file on the clock, in lines.
struct ClockCounts {
    std::size_t withoutZone = 0;
    std::size_t withoutYear = 0;
    std::size_t inRepeatedHour = 0;
    std::size_t uptimeOnly = 0;
};

/// `times` comes with one file's stamps, and leaves with its times.
ClockCounts putOnClock(const LogClock& clock, std::span<const Stamp::Kind> kinds, std::span<Time> times);

} // namespace faultline
