#include "core/base/time.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class TimeTest : public QObject {
    Q_OBJECT

    static std::string read(std::string_view text, const TimeContext& context = {}) {
        const auto time = parseTime(text, context);
        return time ? formatTime(*time) : "unread";
    }

private slots:

    void readsTheUsualSpellings() {
        for (const auto* text :
             {"2026-03-01T14:05:06Z", "2026-03-01 15:05:06+01:00", "2026/03/01 14:05:06", "1772373906",
              "1772373906000", "Sun Mar  1 14:05:06 UTC 2026", "1 March 2026 2:05:06 PM",
              "Mar 1, 2026 14:05:06", "Sun, 01 Mar 2026 09:05:06 -0500"}) {
            COMPARE_TEXT(read(text) + " from " + text, std::string("2026-03-01T14:05:06Z from ") + text);
        }
        COMPARE_TEXT(read("2026-03-01T14:05:06.25Z"), "2026-03-01T14:05:06.25Z");
    }

    void appliesTheZoneWithItsDaylightSaving() {
        const TimeContext paris{Zone("Europe/Paris")};
        COMPARE_TEXT(read("2026-01-15 12:00", paris), "2026-01-15T11:00:00Z");
        COMPARE_TEXT(read("2026-07-15 12:00", paris), "2026-07-15T10:00:00Z");
        VERIFY_REFUSES(Zone("Mars/Olympus"), "Mars/Olympus");
    }

    void neverGuessesDayAndMonth() {
        COMPARE_TEXT(read("01/02/2026"), "unread");
        COMPARE_TEXT(read("01/02/2026", {.order = DateOrder::dayFirst}), "2026-02-01T00:00:00Z");
        COMPARE_TEXT(read("01/13/2026"), "2026-01-13T00:00:00Z");
    }

    void refusesDaysThatDoNotExist() {
        COMPARE_TEXT(read("2026-02-29"), "unread");
        COMPARE_TEXT(read("2028-02-29"), "2028-02-29T00:00:00Z");
        COMPARE_TEXT(read("12.5"), "unread");
    }
};

FAULTLINE_TEST(TimeTest)

} // namespace faultline::testing

#include "time_test.moc"
