#include "core/base/text.h"
#include "core/stats/random.h"
#include "tests/support/log_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class LogClockTest : public QObject {
    Q_OBJECT

    /// A line of old syslog for each of the stamps, which have bars between them.
    static std::string at(std::string_view stamps, std::string_view host = "n1") {
        std::string text;
        for (const auto stamp : split(stamps, '|')) {
            text += fmt::format("{} {} a[1]: b\n", stamp, host);
        }
        return text;
    }
    static std::string remarksOf(const Log& log) {
        std::string text;
        for (const auto& remark : log.remarks) {
            text += remark.text.text() + "\n";
        }
        return text;
    }

private slots:

    void yearRollsOverBetweenDecemberAndJanuary() {
        Imported input({{"messages", at("Dec 31 23:59:58|Jan  1 00:00:01|Dec 31 23:59:59|Jan  1 00:00:02")}},
                       {.year = 2025});
        COMPARE_TEXT(
            column(*logOf(input), "date place"),
            "2025-12-31 messages:1, 2025-12-31 messages:3, 2026-01-01 messages:2, 2026-01-01 messages:4");
    }

    void theGivenYearIsTheEarliestLinesEvenIfThatIsNotFirst() {
        Imported input({{"messages", at("Jan  1 00:00:01|Dec 31 23:59:59")}}, {.year = 2025});
        COMPARE_TEXT(column(*logOf(input), "date"), "2025-12-31, 2026-01-01");
    }

    void rotatedFilesAreOneLog() {
        for (const auto& names : {std::array{"syslog.10", "syslog.2", "syslog"},
                                  {"messages-20251228", "messages-20260104", "messages"},
                                  {"kern.log.2.gz", "kern.log.1", "kern.log"}}) {
            Imported input({{names[2], at("Jan  5 00:00:00")},
                            {names[1], at("Jan  2 00:00:00")},
                            {names[0], at("Dec 27 00:00:00")}},
                           {.year = 2025});
            COMPARE_TEXT(column(*logOf(input), "date"), "2025-12-27, 2026-01-02, 2026-01-05");
        }
    }

    void aQuietHostThatStartsAfterNewYearJoinsTheOthers() {
        Imported input(
            {{"n1.log", at("Dec 30 00:00:00|Jan  9 00:00:00")}, {"n2.log", at("Jan  3 00:00:00", "n2")}},
            {.year = 2025});
        COMPARE_TEXT(column(*logOf(input), "date node"), "2025-12-30 n1, 2026-01-03 n2, 2026-01-09 n1");
    }

    void hostsOnEitherSideOfNewYearStayTogether() {
        Imported input({{"n1.log", at("Dec 31 23:00:00")}, {"n2.log", at("Jan  1 00:10:00", "n2")}},
                       {.year = 2025});
        COMPARE_TEXT(column(*logOf(input), "date"), "2025-12-31, 2026-01-01");
        Imported rotated({{"messages.1", at("Jun  5 00:00:00")}, {"messages", at("Jan  5 00:00:00")}},
                         {.year = 2025});
        COMPARE_TEXT(column(*logOf(rotated), "date"), "2025-06-05, 2026-01-05");
    }

    void aHostWithAResetClockMovesNoOtherLine() {
        Imported autumn({{"messages", at("Sep  5 10:00:00|Jan  1 00:00:05|Sep  5 10:05:00")}},
                        {.year = 2023});
        VERIFY_CONTAINS(column(*logOf(autumn), "date place"), "2023-09-05 messages:1, 2023-09-05 messages:3");
        VERIFY_CONTAINS(autumn.warnings(), "wrong clock");
        Imported spring({{"messages", at("Mar  3 10:00:00|Dec 31 19:00:05|Mar  3 10:05:00")}},
                        {.year = 2023});
        VERIFY_CONTAINS(column(*logOf(spring), "date place"), "2023-03-03 messages:1, 2023-03-03 messages:3");
    }

    void aMissingYearIsInferredAndSaid() {
        Imported byName({{"messages-20200104", at("Dec 30 00:00:00|Jan  3 00:00:00")}});
        COMPARE_TEXT(column(*logOf(byName), "date"), "2019-12-30, 2020-01-03");
        VERIFY_CONTAINS(byName.warnings(), "put in 2019, from the date in its path");
        VERIFY_CONTAINS(remarksOf(*logOf(byName)), "The year 2019 was inferred for messages-20200104");

        Imported byOthers({{"old", at("Jun  1 00:00:00")}, {"new", at("2021-06-03T00:00:00Z")}});
        COMPARE_TEXT(column(*logOf(byOthers), "date"), "2021-06-01, 2021-06-03");
    }

    void withNothingElseTheFilesOwnDateDecides() {
        Imported input(Files{});
        const auto path = input.scratch.put("messages", at("Feb 29 00:00:00|Mar  2 00:00:00"));
        QCOMPARE(runCommand("touch", {"-d", "2023-06-01", path}).status, 0);
        Progress progress;
        input.workbench.import(std::array{path}, {}, progress);
        // The last year by then that has a 29 February.
        COMPARE_TEXT(column(*logOf(input), "date"), "2020-02-29, 2020-03-02");

        input.workbench.readAgain(
            std::array{input.source()}, [](ReadOptions& options) { options.zone = "+01:00"; }, progress);
        COMPARE_TEXT(column(*logOf(input), "date"), "2020-02-28, 2020-03-01");
    }

    void aLeapDayInAGivenYearWithoutOneIsToldOf() {
        Imported input({{"messages", at("Feb 29 00:00:00|Mar  2 00:00:00")}}, {.year = 2025});
        VERIFY_CONTAINS(input.warnings(), "29 February, which 2025 does not have");
        COMPARE_TEXT(column(*logOf(input), "date"), "2025-03-01, 2025-03-02");
    }

    /// Paris left summer time on 2025-10-26 at 01:00 UTC, and entered it on 2025-03-30 at 01:00 UTC.
    void theRepeatedHourIsToldApartByOrder() {
        Imported input({{"messages", at("Oct 26 01:59:00|Oct 26 02:10:00|Oct 26 02:50:00|Oct 26 02:49:30|Oct "
                                        "26 02:10:00|Oct 26 02:50:00|Oct 26 03:00:00")}},
                       {.zone = "Europe/Paris", .year = 2025});
        COMPARE_TEXT(column(*logOf(input), "clock"),
                     "23:59:00, 00:10:00, 00:49:30, 00:50:00, 01:10:00, 01:50:00, 02:00:00");
        VERIFY_CONTAINS(remarksOf(*logOf(input)), "repeats holds 5 lines");

        Imported spring({{"messages", at("Mar 30 01:59:59|Mar 30 03:00:00")}},
                        {.zone = "Europe/Paris", .year = 2025});
        COMPARE_TEXT(column(*logOf(spring), "clock"), "00:59:59, 01:00:00");
    }

    void aZoneInTheLineGoesOverTheUsers() {
        Imported input({{"messages", at("2026-03-01T12:00:00+01:00|2026-03-01T12:00:00")}},
                       {.zone = "America/New_York"});
        COMPARE_TEXT(column(*logOf(input), "clock"), "11:00:00, 17:00:00");
        COMPARE_TEXT(input.warnings(), "");
        VERIFY_CONTAINS(Imported({{"messages", at("2026-03-01T12:00:00")}}).warnings(), "were read as UTC");
    }

    void aShiftMovesOneSourceAndTheLongestNameCounts() {
        Imported input({{"east/a.log", at("2026-03-01T12:00:00Z")},
                        {"east/b.log", at("2026-03-01T12:00:01Z")},
                        {"west/ab.log", at("2026-03-01T11:00:00Z")}});
        const auto log =
            logOf(input, {"clock.east.shift=-2h", "clock.east/b.log.shift=1m30s", "clock.north.shift=5"});
        COMPARE_TEXT(column(*log, "clock place"),
                     "10:00:00 east/a.log:1, 11:00:00 west/ab.log:1, 12:01:31 east/b.log:1");
        VERIFY_CONTAINS(remarksOf(*log), "clock.north.shift names no log");
        VERIFY_REFUSES(input.ask({"clock.east.shift=soon"}), "a length of time");
    }

    void uptimesAreOffTheClockUntilTheBootIsGiven() {
        Imported input({{"dmesg", "[   90.500000] hello\n"}, {"messages", at("2026-03-01T12:05:00Z")}});
        const auto before = logOf(input);
        COMPARE_TEXT(column(*before, "clock"), "12:05:00, -");
        QCOMPARE(before->between(parseTime("2000-01-01"), std::nullopt).size(), 1U);
        COMPARE_TEXT(column(*logOf(input, {"clock.dmesg.boot=2026-03-01T12:00:00Z"}), "clock"),
                     "12:01:30.5, 12:05:00");
    }

    void shuffledLinesComeOutInOrderAndEqualOnesInTheFilesOrder() {
        stats::Random random(3);
        std::vector<std::pair<int, std::string>> lines;
        std::string text;
        for (int line = 0; line < 30'000; ++line) {
            const auto second = static_cast<int>(random.below(line % 100 == 0 ? 2'000'000 : 5000));
            text +=
                lines.emplace_back(second, syslogLine(second, "n1", fmt::format("a[1]: {}", line))).second;
        }
        std::ranges::stable_sort(lines, {}, [](const auto& line) { return line.first; });
        std::string sorted;
        for (const auto& line : lines) {
            sorted += line.second;
        }
        Imported input({{"messages", text}});
        const auto log = logOf(input);
        QVERIFY(allText(*log) == sorted);
        QCOMPARE(log->rowAt(log->evidence(777)), 777U);
    }
};

FAULTLINE_TEST(LogClockTest)

} // namespace faultline::testing

#include "log_clock_test.moc"
