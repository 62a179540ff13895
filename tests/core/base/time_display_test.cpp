#include "core/base/time_display.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class TimeDisplayTest : public QObject {
    Q_OBJECT

    static Time utc(std::string_view text) { return parseTime(text).value(); }
    static std::string typed(std::string_view text) {
        const auto period = parsePeriod(text, {utc("2026-03-01"), utc("2026-03-20")});
        return formatTime(period.start) + " " + formatTime(period.end);
    }

private slots:
    void cleanup() { setDisplayZone({}); }

    void peopleGetTheZoneAndProgramsKeepUtc() {
        setDisplayZone(Zone("Europe/Paris"));
        const Value time(utc("2026-07-01T10:00:00Z"));
        COMPARE_TEXT(time.text(0), "2026-07-01 12:00:00 CEST");
        COMPARE_TEXT(time.text(), "2026-07-01T10:00:00Z");
        COMPARE_TEXT(displayTime(utc("2026-01-01T23:30:00Z")), "2026-01-02 00:30:00 CET");
    }

    void anOffsetIsADayInAnyZone() {
        setDisplayZone(Zone("Asia/Tokyo"));
        const auto time = timeFromSeconds(66.75 * 86'400);
        COMPARE_TEXT(displayTime(time), "day 66 18:00:00");
        COMPARE_TEXT(displayStamp(time), "1970-03-08 18:00:00 UTC");
        QVERIFY(parseDisplayed("Day 66 18:00") == time);
    }

    void aRangeIsTypedInManyWays() {
        COMPARE_TEXT(typed("2026-03-09 14:00 to 15:30"), "2026-03-09T14:00:00Z 2026-03-09T15:30:00Z");
        COMPARE_TEXT(typed("2026-03-09 23:00 - 01:00"), "2026-03-09T23:00:00Z 2026-03-10T01:00:00Z");
        COMPARE_TEXT(typed("2026-03-09T14:00:00Z..2026-03-11"), "2026-03-09T14:00:00Z 2026-03-11T00:00:00Z");
        COMPARE_TEXT(typed("2026-03-09 14:00 to +90m"), "2026-03-09T14:00:00Z 2026-03-09T15:30:00Z");
        COMPARE_TEXT(typed("last 6 h"), "2026-03-19T18:00:00Z 2026-03-20T00:00:00Z");
        COMPARE_TEXT(typed("day 2 to day 3"), "1970-01-03T00:00:00Z 1970-01-04T00:00:00Z");
        VERIFY_REFUSES(typed("2026-03-09 to 2026-03-08"), "does not end after it starts");
        VERIFY_REFUSES(typed("1026-03-09"), "is not a range of time");
        VERIFY_REFUSES(typed("9999-12-31"), "is not a range of time");
        VERIFY_REFUSES(typed("soon"), "is not a range of time");
    }

    void theDayOnWhichClocksGoForwardHas23Hours() {
        setDisplayZone(Zone("America/Chicago"));
        COMPARE_TEXT(typed("2026-03-08"), "2026-03-08T06:00:00Z 2026-03-09T05:00:00Z");
    }
};

FAULTLINE_TEST(TimeDisplayTest)

} // namespace faultline::testing

#include "time_display_test.moc"
