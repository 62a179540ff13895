#include "core/base/text.h"
#include "core/workbench/sql.h"
#include "tests/support/log_samples.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace faultline::testing {

class LogOverlapTest : public QObject {
    Q_OBJECT

    static std::string ticks(int first, int last) {
        std::string text;
        for (int second = first; second <= last; ++second) {
            text += syslogLine(second, "n1", fmt::format("cron[7]: tick {}", second));
        }
        return text;
    }

    static std::string merged(const Files& files) {
        Imported input(files);
        return allText(*logOf(input));
    }

private slots:
    void aLongerCopyAddsOnlyItsNewLines() {
        for (const bool longerFirst : {false, true}) {
            Imported input({{"a/messages", ticks(0, longerFirst ? 9'000 : 6'000)},
                            {"b/messages", ticks(0, longerFirst ? 6'000 : 9'000)}});
            const auto log = logOf(input);
            QVERIFY(allText(*log) == ticks(0, 9'000));
            VERIFY_CONTAINS(log->remarks.back().text.text(), "counted once: 6,001 lines of messages");
        }
    }

    void maskedLinesComeBackWhenTheOtherFileGoes() {
        Imported input({{"short", ticks(0, 5)}, {"long", ticks(0, 9)}});
        QVERIFY(!logOf(input)->rowAt({input.source("short").id, 2}));
        input.remove("long");
        COMPARE_TEXT(allText(*logOf(input)), ticks(0, 5));
    }

    void searchAndSqlAgreeWithTheCount() {
        Imported input({{"messages.1", ticks(0, 299)}, {"messages", ticks(100, 499)}});
        const auto answer = runSql(
            input.ask(),
            "SELECT count(*), count(DISTINCT text), (SELECT sum(count) FROM templates) FROM events", 1);
        for (const auto& column : answer.table.columns) {
            COMPARE_TEXT(column.cell(0).text(), "500");
        }
        const auto found = runProgram(
            {"logs", input.scratch.path().string(), "--grep", "tick [24]99$", "--count", "--format", "json"});
        COMPARE_TEXT(found.json()["count"].text(), "2");
    }

    void trueRepeatsAreKeptInsideAnOverlap() {
        const auto twice = ticks(3, 3) + ticks(3, 3);
        COMPARE_TEXT(
            merged({{"old", ticks(0, 2) + twice + ticks(4, 4)}, {"new", ticks(2, 2) + twice + ticks(4, 6)}}),
            ticks(0, 2) + twice + ticks(4, 6));
    }

    void aLineSaidAgainInTheSecondOfARotationIsKept() {
        COMPARE_TEXT(merged({{"messages.1", ticks(0, 3)}, {"messages", ticks(3, 5)}}),
                     ticks(0, 3) + ticks(3, 5));
    }

    void anOverlapWithinOneSecondIsSeenByItsVariety() {
        const auto both = ticks(3, 3) + syslogLine(3, "n1", "sshd[9]: hello");
        COMPARE_TEXT(merged({{"old", ticks(0, 2) + both}, {"new", both + ticks(4, 4)}}),
                     ticks(0, 2) + both + ticks(4, 4));
    }

    void linesThatDifferOnlyInANumberAreTwo() {
        const auto said = [](int gpu) {
            return syslogLine(1, "n1", fmt::format("app: GPU {} is hot", gpu)) +
                   syslogLine(2, "n1", fmt::format("app: GPU {} is cool", gpu));
        };
        QCOMPARE(merged({{"a", said(0)}, {"b", said(1)}}).size(), 2 * said(0).size());
    }

    void theKernelsLinesInTwoOfSyslogsFilesCountOnce() {
        const auto xid =
            syslogLine(4, "n1", "kernel: NVRM: Xid (PCI:0000:1b:00): 79, GPU has fallen off the bus.");
        Imported input({{"kern.log", xid}, {"syslog", ticks(0, 3) + xid + ticks(5, 6)}});
        QCOMPARE(logOf(input)->knownRows().size(), 1U);
    }

    void aCopyMayEndAndATailStartInsideALine() {
        const auto whole = ticks(0, 4) + "  and more\n" + ticks(5, 9);
        for (std::size_t cut = 130; cut + 130 < whole.size(); cut += 7) {
            COMPARE_TEXT(merged({{"head", whole.substr(0, cut)}, {"whole", whole}}), whole);
            COMPARE_TEXT(merged({{"tail", whole.substr(cut)}, {"whole", whole}}), whole);
        }
    }

    void twoDumpsOfOneBootOverlapButTwoBootsDoNot() {
        const std::string start = "[    0.000000] Linux version 6.8\n[    0.000000] Command line: ro\n";
        const auto early = start + "[    1.204311] eth0: link up\n";
        const auto late = early + "[  900.000412] eth0: link down\n";
        const auto next = start + "[    1.198002] eth0: link up\n";
        COMPARE_TEXT(merged({{"n1/dmesg.1", early}, {"n1/dmesg.2", late}}), late);
        COMPARE_TEXT(merged({{"n1/dmesg.1", early}, {"n1/dmesg.2", next}}), early + next);
        COMPARE_TEXT(merged({{"n1/dmesg", early}, {"n2/dmesg", late}}), early + late);
    }

    void aLongerCopyOfTheHealthLogAddsOnlyItsNewFailures() {
        const auto failure = [](int minute) {
            return fmt::format("2026-03-01T00:0{}:00Z n1 faultline-health: job=9 action=drained "
                               "illness=gpu_driver check=gpu reason=gone\n",
                               minute);
        };
        Imported input({{"a", failure(1) + failure(1)}, {"b", failure(1) + failure(1) + failure(2)}});
        QCOMPARE(input.snapshot().records().checks.size(), 3U);
    }

    void anyOverlappingPiecesInAnyOrderMakeTheWholeLog() {
        const auto property = [&] {
            // Each second has a line of its own, and some that are said over and over.
            std::vector<std::string> seconds;
            for (int second = 0; second < 40; ++second) {
                auto& text = seconds.emplace_back(ticks(second, second));
                for (auto more = anyBelow(5); more > 0; --more) {
                    text += syslogLine(second, fmt::format("n{}", 1 + anyBelow(2)),
                                       anyBelow(3) == 0 ? "app: failed\n  at main" : "app: again");
                }
            }
            Files files;
            for (std::size_t end = 0; end < seconds.size();) {
                // Pieces start in even seconds and end in odd ones, since a line counts twice where one
                // file ends with it and another starts with it.
                const auto first = end < 2 || anyBelow(3) == 0 ? end : 2 * anyBelow(end / 2);
                end = std::min(end + 2 + (2 * anyBelow(8)), seconds.size());
                files.emplace_back(fmt::format("log{}x{}", anyBelow(1'000), files.size()),
                                   join(std::span(seconds).subspan(first, end - first), ""));
            }
            shuffleAnyhow(files);
            RC_ASSERT(merged(files) == join(seconds, ""));
        };
        QVERIFY(holds(40, property));
    }
};

FAULTLINE_TEST(LogOverlapTest)

} // namespace faultline::testing

#include "log_overlap_test.moc"
