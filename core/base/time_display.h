#pragma once

#include "core/base/period.h"

// Times as people read and type them. Programs get UTC from formatTime(), whatever is chosen here.
namespace faultline {

/// Like a locale, it is one choice for the whole process. The command line and the window set it from the
/// open case's settings.
void setDisplayZone(Zone zone);
/// For an offset it is UTC, so that its days start where the table's do.
Zone displayZoneAt(Time time);

/// A table whose times count from an unknown day is read as if they counted from 1970. No cluster has real
/// records from that decade.
constexpr bool isOffset(Time time) {
    return time < std::chrono::sys_days(std::chrono::year(1980) / 1 / 1);
}

/// "2026-03-01", or "day 66".
std::string displayDate(Time time);
/// The date, and then the clock by a pattern of strftime's. It names no zone.
std::string displayDateAnd(const char* clock, Time time);
/// As displayTime(), for the stamp of a log line. There 1970 is no offset, but the sign of a clock that was
/// not set.
std::string displayStamp(Time time);
/// "Time (UTC)", "Time (CST)" or "Time (days from an unknown start)".
std::string timeHeading(Time time);
/// "2026-03-01 04:05 to 09:30", as finely as its length calls for. It names no zone.
std::string displayPeriod(const Period& period);

/// Reads what the functions above write, and whatever parseTime() reads.
std::optional<Time> parseDisplayed(std::string_view text);
/// Reads "A to B", where B may be a clock alone or a length; one date, for that day; and "last 6h", which
/// ends with `whole`. Throws for anything else.
Period parsePeriod(std::string_view text, const Period& whole);

} // namespace faultline
