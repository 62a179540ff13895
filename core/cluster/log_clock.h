#pragma once

#include "core/cluster/log_records.h"

#include <span>

// Converts the timestamps of log lines to UTC.
namespace faultline {

/// Puts a timestamp without a year into `year`. 29 February becomes 1 March if that is not a leap year.
Time inYear(std::int64_t yearless, int year);

/// Counts the year rollovers among a file's timestamps, which must come in the file's order.
class NewYears {
public:
    /// How many years this timestamp lies after the first. A line that was written late may step back a year.
    int yearsAt(std::int64_t yearless);

    /// A host whose clock was reset makes a log `leap` by months, and then go `back` to where it was.
    enum class Move : std::uint8_t { step, leap, back };
    Move lastMove() const { return move_; }

    struct State {
        std::optional<std::int64_t> last;
        int years = 0;
        /// The timestamp and the count of years before the last jump.
        std::optional<std::pair<std::int64_t, int>> leftAt;
    };
    State state;

private:
    Move move_ = Move::step;
};

/// How to interpret one file's timestamps, as the user or the import decided.
struct LogClock {
    Zone zone;
    int year = 0;
    /// Added to every time.
    std::chrono::microseconds shift{};
    /// When the node booted, which turns uptimes into times.
    std::optional<Time> boot;
};

/// The time of a line that has no date. It sorts after every real time.
inline constexpr Time offTheClock = Time::max();

/// How many lines of a file needed each kind of assumption to get a UTC time.
struct ClockCounts {
    std::size_t withoutZone = 0;
    std::size_t withoutYear = 0;
    std::size_t inRepeatedHour = 0;
    std::size_t uptimeOnly = 0;
};

/// What the time of a line may depend on, of the lines before it.
struct ClockState {
    /// Before the shift.
    Time previous = offTheClock;
    NewYears newYears;
};

/// Converts the next timestamps of a file to microseconds of UTC in place, and adds to `counts`.
void putOnClock(const LogClock& clock, std::span<const Stamp::Kind> kinds, std::span<std::int64_t> stamps,
                ClockState& state, ClockCounts& counts);

} // namespace faultline
