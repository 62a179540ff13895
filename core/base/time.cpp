#include "core/base/time.h"

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"

#include <cctz/time_zone.h>
#include <re2/re2.h>

#include <array>
#include <cmath>
#include <map>

namespace faultline {
namespace {

int toInt(std::string_view digits) {
    return static_cast<int>(parseInteger(digits).value_or(0));
}

std::optional<std::chrono::seconds> parseOffset(const std::string& text) {
    static const RE2 offset(R"((?i)(?:UTC|GMT)?([+-])(\d{1,2}):?(\d\d)?)");
    std::string sign;
    std::string hours;
    std::string minutes;
    if (!RE2::FullMatch(text, offset, &sign, &hours, &minutes) || toInt(hours) > 14 || toInt(minutes) > 59) {
        return std::nullopt;
    }
    return std::chrono::minutes((sign == "-" ? -1 : 1) * ((toInt(hours) * 60) + toInt(minutes)));
}

/// 1 to 12, or 0.
int monthNamed(std::string_view name) {
    static constexpr std::array<std::string_view, 12> months = {
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    const auto wanted = lower(name);
    for (std::size_t month = 0; month < months.size(); ++month) {
        if (wanted.size() >= 3 && months.at(month).starts_with(wanted)) {
            return static_cast<int>(month) + 1;
        }
    }
    return 0;
}

int fullYear(std::string_view digits) {
    const int year = toInt(digits);
    return digits.size() == 2 ? year + (year < 70 ? 2000 : 1900) : year;
}

std::optional<CivilTime> numericDate(int first, int second, int year, DateOrder order) {
    if (order == DateOrder::unknown && first != second && first <= 12 && second <= 12) {
        return std::nullopt;
    }
    const bool dayFirst = order == DateOrder::unknown ? first > 12 : order == DateOrder::dayFirst;
    return dayFirst ? CivilTime{year, second, first} : CivilTime{year, first, second};
}

std::optional<CivilTime> parseDate(const std::string& text, const TimeContext& context) {
    static const RE2 yearFirst(R"((\d{4})[-/.](\d{1,2})[-/.](\d{1,2}))");
    static const RE2 compact(R"((\d{4})(\d\d)(\d\d))");
    static const RE2 yearLast(R"((\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d))");
    static const RE2 dayThenName(
        R"((?:[A-Za-z]+,? +)?(\d{1,2})[- /]+([A-Za-z]+)\.?(?:[-, /]+(\d{4}|\d\d))?)");
    static const RE2 nameThenDay(R"((?:[A-Za-z]+,? +)?([A-Za-z]+)\.? +(\d{1,2})(?:[, ]+(\d{4}))?)");
    std::string a;
    std::string b;
    std::string c;
    if (RE2::FullMatch(text, yearFirst, &a, &b, &c) || RE2::FullMatch(text, compact, &a, &b, &c)) {
        return CivilTime{toInt(a), toInt(b), toInt(c)};
    }
    if (RE2::FullMatch(text, yearLast, &a, &b, &c)) {
        return numericDate(toInt(a), toInt(b), fullYear(c), context.order);
    }
    if ((RE2::FullMatch(text, dayThenName, &a, &b, &c) || RE2::FullMatch(text, nameThenDay, &b, &a, &c)) &&
        (!c.empty() || context.year)) {
        return CivilTime{c.empty() ? *context.year : fullYear(c), monthNamed(b), toInt(a)};
    }
    return std::nullopt;
}

std::chrono::year_month_day dateOf(const CivilTime& civil) {
    return std::chrono::year(civil.year) / civil.month / civil.day;
}

bool exists(const CivilTime& civil) {
    return dateOf(civil).ok() && civil.hour < 24 && civil.minute < 60 && civil.second <= 60;
}

/// The unit shows in the size: 1e9 to 1e10 seconds covers the years 2001 to 2286.
std::optional<Time> parseEpoch(std::string_view text) {
    const auto number = parseNumber(text);
    for (const double perSecond : {1.0, 1e3, 1e6, 1e9}) {
        if (number && *number >= 1e9 * perSecond && *number < 1e10 * perSecond) {
            return timeFromMicros(std::llround(*number * (1e6 / perSecond)));
        }
    }
    return std::nullopt;
}

/// "2026-03-01T04:05:06", perhaps with a Z. Records have millions of these, too many for regular expressions.
std::optional<Time> parsePlainIso(std::string_view text, const Zone& zone) {
    constexpr std::string_view shape = "0000-00-00T00:00:00";
    const bool isUtc = text.ends_with('Z');
    if (text.size() != shape.size() + (isUtc ? 1 : 0)) {
        return std::nullopt;
    }
    for (std::size_t at = 0; at < shape.size(); ++at) {
        if (shape[at] == '0' ? !isDigit(text[at])
                             : text[at] != shape[at] && (shape[at] != 'T' || text[at] != ' ')) {
            return std::nullopt;
        }
    }
    const auto pairAt = [&](std::size_t at) { return ((text[at] - '0') * 10) + (text[at + 1] - '0'); };
    const CivilTime civil{
        (pairAt(0) * 100) + pairAt(2), pairAt(5), pairAt(8), pairAt(11), pairAt(14), pairAt(17)};
    return exists(civil) ? std::optional(isUtc ? Zone().toUtc(civil) : zone.toUtc(civil)) : std::nullopt;
}

} // namespace

struct Zone::Rules {
    cctz::time_zone zone;
};

Zone::Zone(std::string_view name) {
    const std::string text(name);
    cctz::time_zone zone;
    if (const auto offset = parseOffset(text)) {
        zone = cctz::fixed_time_zone(*offset);
    } else if (text.empty() || equalsIgnoringCase(text, "UTC") || text == "Z") {
        return;
    } else if (!isLetter(text[0]) || contains(text, "..") || contains(text, ":") ||
               !cctz::load_time_zone(text, &zone)) {
        fail("unknown time zone '{}': give a name such as Europe/Paris, or an offset such as +02:00", name);
    }
    rules_ = std::make_shared<Rules>(Rules{zone});
}

bool isZone(std::string_view name) {
    try {
        const Zone zone(name);
        return !name.empty();
    } catch (const Error&) {
        return false;
    }
}

Time Zone::toUtc(const CivilTime& civil) const {
    if (const auto date = dateOf(civil); !rules_ && date.ok()) {
        return std::chrono::sys_days(date) + std::chrono::hours(civil.hour) +
               std::chrono::minutes(civil.minute) + std::chrono::seconds(civil.second);
    }
    const cctz::civil_second wall(civil.year, civil.month, civil.day, civil.hour, civil.minute, civil.second);
    return (rules_ ? rules_->zone : cctz::utc_time_zone()).lookup(wall).pre;
}

std::pair<std::chrono::seconds, std::chrono::seconds> Zone::offsetsAt(Time wall) const {
    if (!rules_) {
        return {};
    }
    const auto second = std::chrono::floor<std::chrono::seconds>(wall);
    const auto found = rules_->zone.lookup(cctz::convert(second, cctz::utc_time_zone()));
    const bool repeated = found.kind == cctz::time_zone::civil_lookup::REPEATED;
    return {second - found.pre, second - (repeated ? found.post : found.pre)};
}

Time Zone::toWall(Time time) const {
    return rules_ ? time + std::chrono::seconds(rules_->zone.lookup(time).offset) : time;
}

std::string Zone::format(const char* pattern, Time time) const {
    return cctz::format(pattern, time, rules_ ? rules_->zone : cctz::utc_time_zone());
}

std::optional<Time> parseTime(std::string_view text, const TimeContext& context) {
    // The date, the clock, a zone, and the year that `date` prints last.
    static const RE2 withClock(R"((.+?)[-T_, ]+(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? *([AaPp][Mm])? *)"
                               R"(((?:UTC|GMT)?[+-]\d\d(?::?\d\d)?|Z|UTC|GMT|[A-Z]{3,4})?( \d{4})?)");
    if (const auto plain = parsePlainIso(text, context.zone)) {
        return plain;
    }
    const std::string whole(trim(text));
    if (const auto epoch = parseEpoch(whole)) {
        return epoch;
    }
    std::array<std::string, 8> parts;
    auto& [date, hour, minute, second, fraction, half, zone, year] = parts;
    if (!RE2::FullMatch(whole, withClock, &date, &hour, &minute, &second, &fraction, &half, &zone, &year)) {
        date = whole;
    }
    auto civil = parseDate(date + year, context);
    if (!civil) {
        return std::nullopt;
    }
    civil->hour = half.empty() ? toInt(hour) : (toInt(hour) % 12) + (lower(half) == "pm" ? 12 : 0);
    civil->minute = toInt(minute);
    civil->second = toInt(second);
    if (!exists(*civil)) {
        return std::nullopt;
    }
    fraction.resize(6, '0');
    const std::chrono::microseconds micros(toInt(fraction));
    if (const auto offset = parseOffset(zone); offset || zone == "Z" || zone == "UTC" || zone == "GMT") {
        return Zone().toUtc(*civil) - offset.value_or(std::chrono::seconds(0)) + micros;
    }
    // An abbreviation such as CST names several zones, so the context's zone decides.
    return context.zone.toUtc(*civil) + micros;
}

std::optional<Time> parseTimeAs(const std::string& pattern, std::string_view text) {
    Time time;
    return cctz::parse(pattern, std::string(text), cctz::utc_time_zone(), &time) ? std::optional(time)
                                                                                 : std::nullopt;
}

std::optional<std::chrono::microseconds> parseDuration(std::string_view text) {
    static const RE2 clock(R"((\d{1,6}):(\d\d)(?::(\d\d))?)");
    static const RE2 part(R"( *(\d{1,9}(?:\.\d+)?) *(ms|min|[smhdw]|$))");
    static const std::map<std::string, double> secondsIn = {
        {"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86'400}, {"w", 604'800}};
    constexpr double longest = 1e11;

    text = trim(text);
    const double sign = text.starts_with('-') ? -1 : 1;
    text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    re2::StringPiece rest(text);
    std::array<std::string, 3> found;
    double seconds = 0;
    if (RE2::Consume(&rest, clock, found.data(), &found[1], &found[2])) {
        seconds = (toInt(found[0]) * 3600.0) + (toInt(found[1]) * 60) + toInt(found[2]);
    } else {
        while (RE2::Consume(&rest, part, found.data(), &found[1])) {
            seconds += parseNumber(found[0]).value() * secondsIn.at(found[1]);
        }
    }
    if (text.empty() || !rest.empty() || seconds > longest) {
        return std::nullopt;
    }
    return std::chrono::microseconds(std::llround(sign * seconds * 1e6));
}

std::string formatUtc(const char* pattern, Time time) {
    return Zone().format(pattern, time);
}

std::string displayDuration(std::chrono::microseconds length) {
    const double seconds = std::chrono::duration<double>(length).count();
    const auto in = [&](double unit, std::string_view name) {
        const double count = roundTo(seconds / unit, std::abs(seconds) < 10 * unit ? 1 : 0);
        return fmt::format("{} {}", formatNumber(count, count == std::round(count) ? 0 : 1), name);
    };
    const double size = std::abs(seconds);
    if (size < 120) {
        return size > 0 && size < 1 ? in(1e-3, "ms") : in(1, "s");
    }
    if (size < 2 * 86'400) {
        return size < 7200 ? in(60, "min") : in(3600, "h");
    }
    return in(86'400, "days");
}

std::string formatTime(Time time) {
    return formatUtc("%Y-%m-%dT%H:%M:%E*SZ", time);
}

Time now() {
    return std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now());
}

} // namespace faultline
