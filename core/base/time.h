#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace faultline {

/// A moment on the one UTC clock.
using Time = std::chrono::sys_time<std::chrono::microseconds>;

constexpr Time timeFromMicros(std::int64_t micros) {
    return Time(std::chrono::microseconds(micros));
}
constexpr std::int64_t microsOf(Time time) {
    return time.time_since_epoch().count();
}

/// What a wall clock shows.
struct CivilTime {
    int year = 1970;
    int month = 1;
    int day = 1;
    int hour = 0;
    int minute = 0;
    int second = 0;
};

class Zone {
public:
    /// UTC.
    Zone() = default;
    /// An IANA name such as "Europe/Paris", or an offset such as "+02:00". Empty is UTC.
    explicit Zone(std::string_view name);

    /// In the hour that daylight saving repeats, the earlier moment.
    Time toUtc(const CivilTime& civil) const;
    /// How far ahead of UTC a wall clock is that shows `wall`. The two differ in the hour that is lived
    /// twice.
    std::pair<std::chrono::seconds, std::chrono::seconds> offsetsAt(Time wall) const;
    /// What a wall clock shows at this moment, as if that were a time in UTC.
    Time toWall(Time time) const;
    /// By a pattern of strftime's.
    std::string format(const char* pattern, Time time) const;

private:
    struct Rules;
    std::shared_ptr<const Rules> rules_;
};

/// Whether Zone knows the name.
bool isZone(std::string_view name);

/// Which of day and month comes first in a date such as 01/02/2026.
enum class DateOrder : std::uint8_t { unknown, dayFirst, monthFirst };

/// What a time's text may leave unsaid.
struct TimeContext {
    Zone zone;
    DateOrder order = DateOrder::unknown;
    std::optional<int> year;
};

/// Reads ISO 8601 and RFC 3339, dates with month names, numeric dates, and epochs in seconds to nanoseconds.
/// A date that could be day-first or month-first is not read unless the context says which.
std::optional<Time> parseTime(std::string_view text, const TimeContext& context = {});

/// By a pattern of strptime's, taking a time without a zone for UTC.
std::optional<Time> parseTimeAs(const std::string& pattern, std::string_view text);
/// "90s", "-2h", "1h30m", "7d", "250ms" or "-01:30:00". A bare number is seconds.
std::optional<std::chrono::microseconds> parseDuration(std::string_view text);

/// RFC 3339 in UTC: "2026-03-01T04:05:06Z".
std::string formatTime(Time time);
/// For people: "2026-03-01 04:05:06 UTC", or "day 66 04:05:06". time_display.h has the rules.
std::string displayTime(Time time);

/// By a pattern of strftime's, in UTC.
std::string formatUtc(const char* pattern, Time time);
/// "4 s", "12 min", "3.5 h", "2 days".
std::string displayDuration(std::chrono::microseconds length);

/// For the axes of figures.
constexpr double secondsOf(Time time) {
    return static_cast<double>(microsOf(time)) / 1e6;
}
constexpr Time timeFromSeconds(double seconds) {
    return timeFromMicros(static_cast<std::int64_t>(seconds * 1e6));
}

Time now();

} // namespace faultline
