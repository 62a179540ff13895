// Rates and chance rest on the time for which each node's own sources cover it.
#include "core/features/correlation/feature.h"
#include "tests/support/fault_samples.h"
#include "tests/support/outage_fixture.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <cmath>

namespace faultline::testing {

class WatchedTimeTest : public QObject, OutageFixture {
    Q_OBJECT

    /// The heartbeats of some nodes from one minute to another.
    static Syslog beating(std::string_view nodes, int from, int until) {
        Syslog log("", 0);
        for (int minute = from; minute <= until; minute += 10) {
            log.say(nodes, minute, "CRON[77]: (root) CMD (/usr/lib/sysstat/sa1 1 1)");
        }
        return log;
    }
    /// Eight nodes for a day, of which n1 and n2 crash.
    static Syslog cluster() { return Syslog("n[1-8]", day).crash("n1", 100, 205).crash("n2", 600, 705); }
    static correlation::CorrelationPtr correlated(const Files& files) {
        Imported imported(files);
        return correlation::correlationFor(imported.ask());
    }

private slots:
    void aStrayDateChangesNothing_data() {
        QTest::addColumn<QString>("date");
        for (const auto* date : {"1970-01-01", "2001-01-01", "2038-01-19", "2026-01-15", "2026-06-01"}) {
            QTest::newRow(date) << date;
        }
    }
    void aStrayDateChangesNothing() {
        QFETCH(const QString, date);
        const auto text = cluster().text();
        const auto stray = date.toStdString() + "T00:00:09Z n5 chronyd[3]: chronyd version 4.3 starting\n";
        for (const auto place : {std::size_t{0}, text.find('\n', text.size() / 2) + 1, text.size()}) {
            const auto result = measured({{"messages", std::string(text).insert(place, stray)}});
            COMPARE_TEXT(told(*result), "n1 100-205 internal other; n2 600-705 internal other");
            VERIFY_NEAR(result->nodeDays, 8, 1e-9);
            QVERIFY(result->outages->span == (Period{atMinute(0), atMinute(day)}));
            QCOMPARE(result->outages->clockRemarks.size(), 1U);
        }
    }

    void aStrayDateInAFileOfItsOwnOrAmongRecordsChangesNothing() {
        const auto result = measured({{"messages", cluster().text()},
                                      {"early", "1970-01-01T00:00:09Z n5 chronyd[3]: chronyd starting\n"}});
        QVERIFY(result->outages->span == (Period{atMinute(0), atMinute(day)}));
        const auto table =
            measured({{"t.csv", "node,start,cause\nn1,2026-03-02 00:00,disk\nn2,2026-03-03 00:00,disk\n"
                                "n3,2038-01-19 03:14,disk\n"}});
        QVERIFY(table->outages->span == (Period{atMinute(0), atMinute(day)}));
    }

    void anUndatedTableBesideDatedJobsIsNotTakenForAFleetWithoutFailures() {
        const auto result = measured(
            {{"trace.csv", "node,start_day,end_day,cause\nn1,3.5,4,disk\nn2,60,61,disk\nn3,200,201,disk\n"},
             {"sacct.txt", completedJobs("n1", 1, 5)}});
        QCOMPARE(result->shown.size(), 3U);
        QVERIFY(result->cannotTell());
        VERIFY_CONTAINS(result->outages->remarks.back().text.text(), "the 3 outages of trace.csv");
        VERIFY_CONTAINS(result->outages->remarks.back().text.text(), "--origin");
    }

    void aQuietNodesLateLineIsNoStray() {
        COMPARE_TEXT(stillDown(*measured(
                         Syslog("", 0)
                             .say("n1", 0, "sshd[1]: hello")
                             .say("n1", 400 * day, "kernel: Kernel panic - not syncing: Fatal exception"))),
                     "n1");
    }

    void oneLongerLogAddsOnlyItsOwnNodesTime() {
        for (const auto& more : {beating("n5", -9 * day, -10), beating("n5", day + 10, 10 * day)}) {
            for (const auto& files : {Files{{"messages", cluster().text()}, {"more", more.text()}},
                                      Files{{"messages", cluster().text() + more.text()}}}) {
                const auto result = correlated(files);
                COMPARE_TEXT(told(*result->reliability),
                             "n1 100-205 internal other; n2 600-705 internal other");
                VERIFY_NEAR(result->reliability->nodeDays, 8 + 9, 1e-9);
                // Two moments of one day lie within 15 minutes with a chance of 1 - (1 - 15/1440)^2.
                VERIFY_NEAR(result->temporal.expected, 1 - std::pow(1 - (15.0 / day), 2), 1e-9);
            }
        }
    }

    void oneNodesLongQuietLogMakesNoOtherRackHot() {
        Syslog log("n[1-18]", 3 * day);
        for (int crash = 0; crash < 54; ++crash) {
            log.crash(fmt::format("n{}", 1 + (crash % 18)), 50 + (crash * 70), 115 + (crash * 70));
        }
        const auto result = correlated({{"messages", log.text()},
                                        {"racks.csv", rackTable(3, 6)},
                                        {"older", beating("n1", -60 * day, -10).text()}});
        QCOMPARE(result->failureCount(), 54U);
        QVERIFY(result->hotspots.empty() && result->reliability->offenders().empty());
    }

    void aNodeWatchedForLongerMayFailMoreOften() {
        auto older = beating("n5", -56 * day, -10);
        for (int week = 1; week <= 8; ++week) {
            older.crash("n5", 100 - (week * 7 * day), 205 - (week * 7 * day));
        }
        const auto result = measured({{"messages", cluster().text()}, {"older", older.text()}});
        // Eight failures came while it alone was watched, and two while eight nodes were.
        VERIFY_NEAR(result->repeaters.at(0).expected, 8 + (2.0 / 8), 1e-9);
        QVERIFY(result->offenders().empty());
    }

    void theTimeBetweenTwoBundlesIsNeitherWatchedNorAnOutage() {
        const auto result = measured({{"march", Syslog("n[1-4]", day).text()},
                                      {"april", beating("n[1-2]", 30 * day, 31 * day).text()}});
        COMPARE_TEXT(told(*result), "");
        VERIFY_NEAR(result->nodeDays, 6, 1e-9);
    }

    void aNodeThatDiesJustBeforeTheLogIsRotatedIsMissedInTheNextFile() {
        const auto result = measured({{"messages.1", Syslog("n[1-6]", day).mute("n3", day - 20, day).text()},
                                      {"messages", beating("n[1-2,4-6]", day + 10, 2 * day).text()}});
        COMPARE_TEXT(told(*result), "n3 1420- internal other");
        COMPARE_TEXT(stillDown(*result), "n3");
    }

    void racksWatchedInDifferentWeeksAreNotCorrelatedForThat() {
        auto first = Syslog("n[1-6]", day).crash("n1", 100, 205).crash("n2", 110, 205);
        auto second = beating("n[7-12]", 10 * day, 11 * day);
        second.crash("n7", (10 * day) + 100, (10 * day) + 205)
            .crash("n8", (10 * day) + 110, (10 * day) + 205);
        const auto result = correlated(
            {{"a", first.text()}, {"b", second.text()}, {"topology.csv", topologyTable(12, 3, 6)}});
        // Whoever fails in one week is of that week's rack; two of its six nodes share a chassis 2 times
        // in 5.
        QCOMPARE(result->spatial.at(0).observed, 2U);
        VERIFY_NEAR(result->spatial.at(0).expected, 2, 1e-9);
        VERIFY_NEAR(result->spatial.at(1).expected, 2 * 0.4, 1e-9);
        VERIFY_NEAR(result->temporal.expected, 2 * (1 - std::pow(1 - (15.0 / day), 2)), 1e-9);
    }
};

FAULTLINE_TEST(WatchedTimeTest)

} // namespace faultline::testing

#include "watched_time_test.moc"
