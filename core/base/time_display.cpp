#include "core/base/time_display.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <re2/re2.h>

#include <mutex>

namespace faultline {
namespace {

struct ChosenZone {
    std::mutex mutex;
    Zone zone;
};

ChosenZone& chosenZone() {
    static ChosenZone chosen;
    return chosen;
}

bool hasClock(std::string_view text) {
    return contains(text, ":");
}

std::optional<Time> parseEnd(const std::string& text, Time start) {
    if (RE2::FullMatch(text, R"(\d{1,2}:\d\d(:\d\d(\.\d+)?)?)")) {
        const auto sameDay = parseDisplayed(displayDate(start) + " " + text);
        return sameDay && *sameDay < start
                   ? parseDisplayed(displayDate(*sameDay + std::chrono::hours(24)) + " " + text)
                   : sameDay;
    }
    if (const auto time = parseDisplayed(text)) {
        return time;
    }
    const auto length = parseDuration(text);
    return length ? std::optional(start + *length) : std::nullopt;
}

std::optional<Period> periodIn(const std::string& text, const Period& whole) {
    using namespace std::chrono_literals;
    std::string first;
    std::string second;
    if (RE2::FullMatch(text, R"((?i)last +(.+))", &first)) {
        const auto length = parseDuration(replaceAll(first, " ", ""));
        return length ? std::optional(Period{whole.end - *length, whole.end}) : std::nullopt;
    }
    if (RE2::FullMatch(text, R"((?i)(.+?)(?: +(?:to|-) +| *(?:–|\.\.) *)(.+))", &first, &second)) {
        const auto start = parseDisplayed(first);
        const auto end = start ? parseEnd(second, *start) : std::nullopt;
        return end ? std::optional(Period{*start, *end}) : std::nullopt;
    }
    const auto time = parseDisplayed(text);
    if (!time) {
        return std::nullopt;
    }
    if (hasClock(text)) {
        return Period{*time - 30min, *time + 30min};
    }
    // A day has 23 to 25 hours.
    const auto end = parseDisplayed(displayDate(*time + 26h));
    return end ? std::optional(Period{*time, *end}) : std::nullopt;
}

} // namespace

void setDisplayZone(Zone zone) {
    const std::scoped_lock lock(chosenZone().mutex);
    chosenZone().zone = std::move(zone);
}

Zone displayZoneAt(Time time) {
    const std::scoped_lock lock(chosenZone().mutex);
    return isOffset(time) ? Zone() : chosenZone().zone;
}

std::string displayDate(Time time) {
    return isOffset(time)
               ? fmt::format("day {}", std::chrono::floor<std::chrono::days>(time).time_since_epoch().count())
               : displayZoneAt(time).format("%Y-%m-%d", time);
}

std::string displayDateAnd(const char* clock, Time time) {
    return displayDate(time) + " " + displayZoneAt(time).format(clock, time);
}

std::string displayTime(Time time) {
    return isOffset(time) ? displayDateAnd("%H:%M:%S", time) : displayStamp(time);
}

std::string displayStamp(Time time) {
    return displayZoneAt(time).format("%Y-%m-%d %H:%M:%S %Z", time);
}

std::string timeHeading(Time time) {
    return isOffset(time) ? "Time (days from an unknown start)"
                          : displayZoneAt(time).format("Time (%Z)", time);
}

std::string displayPeriod(const Period& period) {
    using namespace std::chrono_literals;
    const auto* clock =
        period.length() >= 2h ? "%H:%M" : (period.length() >= 20s ? "%H:%M:%S" : "%H:%M:%E3S");
    return displayDateAnd(clock, period.start) + " to " +
           (displayDate(period.start) == displayDate(period.end)
                ? displayZoneAt(period.end).format(clock, period.end)
                : displayDateAnd(clock, period.end));
}

std::optional<Time> parseDisplayed(std::string_view text) {
    int day = 0;
    std::string clock;
    if (RE2::FullMatch(trim(text), R"((?i)day *(-?\d{1,4}),?(?: +(.+))?)", &day, &clock)) {
        const auto first = parseTime("1970-01-01 " + (clock.empty() ? "00:00" : clock));
        return first ? std::optional(*first + std::chrono::days(day)) : std::nullopt;
    }
    return parseTime(trim(text), {displayZoneAt(now())});
}

Period parsePeriod(std::string_view text, const Period& whole) {
    const auto period = periodIn(std::string(trim(text)), whole);
    if (!period) {
        fail("'{0}' is not a range of time. Write it like '{1} 04:00 to 09:30', '{1}' or 'last 6h'.", text,
             displayDate(whole.start));
    }
    if (period->length() > std::chrono::years(200)) {
        fail("'{}' is longer than 200 years.", text);
    }
    if (period->end <= period->start) {
        fail("'{}' does not end after it starts.", text);
    }
    return *period;
}

} // namespace faultline
