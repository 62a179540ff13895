#include "core/base/text.h"
#include "core/features/correlation/feature.h"
#include "core/features/failures/feature.h"
#include "core/features/failures/present/describe.h"
#include "core/features/failures/settings.h"
#include "tests/support/outage_fixture.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class OutagesTest : public QObject, OutageFixture {
    Q_OBJECT

private slots:
    void aCrashRunsFromTheLastLineToTheBoot() {
        const auto result = measured(
            Syslog("n[1-4]", day)
                .say("n2", 103, "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus.")
                .say("n2", 104, "kernel: Kernel panic - not syncing: Fatal exception")
                .crash("n2", 104, 225));
        COMPARE_TEXT(told(*result), "n2 104-225 internal other");
        const auto outage = Value(failures::toValue(result))["failures"].items().at(0);
        VERIFY_CONTAINS(lower(outage["cause"].text()), "bus");
        VERIFY_CONTAINS(outage["evidence"].text(), "Kernel panic");
        VERIFY_CONTAINS(outage["evidence"].text(), "Linux version");
    }

    void aRebootShorterThanTheHeartbeatIsFoundByItsBoot() {
        COMPARE_TEXT(told(*measured(Syslog("n[1-4]", day).reboot("n1", 102, 107).crash("n3", 500, 504))),
                     "n1 102-107 normal other; n3 500-504 internal other");
    }

    void aBootBeginsBeforeItsKnownLine() {
        COMPARE_TEXT(
            told(*measured(
                Syslog("n[1-4]", day).say("n1", 303, "syslogd 1.4.1: restart.").crash("n1", 100, 304))),
            "n1 100-303 internal other");
    }

    void aFileSystemShuttingDownIsNoShutdown() {
        Syslog log("n[1-8]", day);
        for (const int node : {1, 2, 3}) {
            const auto name = fmt::format("n{}", node);
            log.say(name, (node * 200) + 1,
                    "kernel: XFS (sda1): Log I/O Error Detected. Shutting down filesystem")
                .crash(name, (node * 200) + 1, (node * 200) + 9);
        }
        QCOMPARE(measured(log)->ofClass.at(indexOf(OutageClass::internal)), 3U);
    }

    void silenceIsJudgedAgainstTheNodesOwnGaps() {
        // Three heartbeats lost make 40 minutes; six make 70.
        const auto log =
            Syslog("n[1-4]", day).mute("n1", 100, 135).mute("n2", 300, 365).mute("n3", 1200, day);
        COMPARE_TEXT(told(*measured(log)), "n2 300-370 internal other; n3 1200- internal other");
        QCOMPARE(measured(log, {"failures.silence=3"})->shown.size(), 3U);
        QCOMPARE(measured(log, {"failures.silence=10"})->shown.size(), 1U);
    }

    void aBurstOfLinesDoesNotShortenTheUsualGap() {
        Syslog log("n[1-2]", day);
        for (int line = 0; line < 3000; ++line) {
            log.say("n1", 500 + (line / 1000.0), "kernel: eth0: dropped a frame");
        }
        COMPARE_TEXT(told(*measured(log)), "");
    }

    void aNodeThatSeldomLogsIsSaidToAndNotAccused() {
        const auto result = measured(
            Syslog("n[1-3]", day).say("quiet", 5, "sshd[1]: hello").say("quiet", 900, "sshd[2]: hello"));
        COMPARE_TEXT(told(*result), "");
        VERIFY_CONTAINS(json(result), "\"rarely_heard\": [\"quiet\"]");
    }

    void everyoneSilentWithNoBootIsAGapThoughTheCollectorLogs() {
        const auto result = measured(Syslog("n[1-12],loghost", day)
                                         .mute("n[1-12]", 300, 395)
                                         .say("n[1-12]", 395, "rsyslogd: action 'fwd' resumed")
                                         .crash("n5", 300, 700));
        COMPARE_TEXT(told(*result), "n5 395-700 internal other");
        QCOMPARE(result->gaps.size(), 1U);
        COMPARE_TEXT(minuteOf(result->gaps[0].start) + "-" + minuteOf(result->gaps[0].end), "300-395");
    }

    void bundlesThatEndOnDifferentDaysMakeNoOutage() {
        COMPARE_TEXT(told(*measured({{"a/messages", Syslog("n[1-3]", day).text()},
                                     {"b/messages", Syslog("n[4-9]", 2 * day).text()}})),
                     "");
    }

    void everyoneAtOnceIsPowerOrMaintenance() {
        // n5's word of its shutdown was lost.
        const auto result = measured(
            Syslog("n[1-5]", day).crash("n[1-5]", 100, 205).reboot("n[1-4]", 602, 805).crash("n5", 600, 805));
        VERIFY_CONTAINS(
            told(*result),
            "n5 100-205 external power; n5 600-805 normal maintenance; n1 602-805 normal maintenance");
        QCOMPARE(result->shown.size(), 10U);
        QVERIFY(result->failures.empty() && result->gaps.empty());
    }

    void shutdownsMinutesApartAreOneSiteWideMaintenance() {
        Syslog log("n[1-6]", day);
        for (int node = 1; node <= 6; ++node) {
            log.reboot(fmt::format("n{}", node), 100 + (3 * node), 405);
        }
        VERIFY_CONTAINS(json(measured(log)), "Site-wide maintenance at 2026-03-02 01:58:00 UTC: 6 nodes");
    }

    void aWholeRackIsExternalButAJobThatFillsAChassisIsNot() {
        const auto result = measured(
            {{"messages", Syslog("n[1-24]", day)
                              .crash("n[7-12]", 100, 205)
                              .say("n[1-3]", 603, "kernel: Out of memory and no killable processes...")
                              .crash("n[1-3]", 603, 705)
                              .text()},
             {"topology.csv", topologyTable(24, 3, 6)},
             {"sacct.txt", sacct("7|ann|NODE_FAIL|2026-03-02T09:00:00|2026-03-02T10:03:00|n[1-4]\n")}});
        VERIFY_CONTAINS(told(*result), "n12 100-205 external power; n1 603-705 internal other");
        VERIFY_CONTAINS(json(result), "Power loss of all of rack r2");
    }

    void clientsThatNameAFailedServerAreItsCascade() {
        const auto result = measured(Syslog("n[1-9],store2", day)
                                         .crash("store2", 100, 305)
                                         .say("n[1-2]", 111, "storc[4]: no answer from store2-ib0.")
                                         .say("n[1-3]", 112, "storc[4]: giving up")
                                         .crash("n[1-3]", 112, 255)
                                         .crash("n4", 120, 255)
                                         .say("n5", 801, "sshd[3]: Accepted publickey for ops from store2")
                                         .crash("n5", 801, 905));
        COMPARE_TEXT(told(*result),
                     "store2 100-305 internal other; n1 112-255 external other; n2 112-255 external other; "
                     "n3 112-255 external other; n4 120-255 internal other; n5 801-905 internal other");
    }

    void bootAndShutdownLinesAreLearntFromWhereTheyStand() {
        Syslog log("n[1-6]", day);
        const auto outage = [&](std::string_view nodes, double from, double until) {
            log.mute(nodes, from, until).say(nodes, until, "loader: image verified");
        };
        log.say("n[1-6]", 101, "rc: volumes parked").say("n2", 902, "rc: volumes parked");
        outage("n[1-6]", 101, 205);
        outage("n1", 600, 705);
        outage("n2", 902, 907);
        VERIFY_CONTAINS(told(*measured(log)),
                        "n6 101-205 normal maintenance; n1 600-705 internal other; n2 902-907 normal other");
    }

    void aJobIsASignOfLife() {
        COMPARE_TEXT(
            told(*measured(
                {{"messages", Syslog("n[1-4]", day).crash("n1", 100, 205).mute("n2", 600, 900).text()},
                 {"sacct.txt", sacct("1|ann|NODE_FAIL|2026-03-02T01:00:00|2026-03-02T01:47:00|n1\n"
                                     "2|bob|COMPLETED|2026-03-02T12:00:00|2026-03-02T13:00:00|n2\n")}})),
            "n1 107-205 internal other");
    }

    void oneOutageSeenBySeveralSourcesCountsOnce() {
        const auto result = measured(
            {{"messages", Syslog("n[1-4]", day).crash("n1", 100, 205).text()},
             {"slurmctld.log", "[2026-03-02T01:50:00.000] error: Nodes n1 not responding, setting DOWN\n"},
             {"failures.csv", "node,start,end,cause\nn1,2026-03-02 01:45:00,2026-03-02 04:00:00,DIMM\n"
                              "n9,2026-03-02 10:00:00,2026-03-02 11:00:00,PSU\n"}});
        COMPARE_TEXT(told(*result), "n1 100-205 internal other; n9 600-660 unknown other");
        VERIFY_CONTAINS(json(result), "\"seen_by\": [\"boot\", \"scheduler\", \"table\"]");
    }

    void aSelectionFiltersOutagesAndInventsNone() {
        const auto log = Syslog("n[1-4]", day).crash("n1", 100, 205).crash("n2", 600, 905);
        COMPARE_TEXT(told(*measured(log, {}, {.since = atMinute(300), .until = atMinute(700)})),
                     "n2 600-905 internal other");
        COMPARE_TEXT(told(*measured(log, {}, {.nodes = {"n1", "n3"}})), "n1 100-205 internal other");
    }

    void theEngineersMarksChangeEveryResultAndCanBeTakenBack() {
        Imported imported{
            {"messages",
             Syslog("n[1-4]", day).crash("n1", 100, 205).crash("n2", 600, 905).crash("n3", 620, 905).text()}};
        auto request = imported.ask({"failures.maintenance=2026-03-02T10:05Z/2026-03-02T12:00Z@n[1-2]"});
        const auto reclassify = [&](std::optional<OutageClass> kind) {
            const auto outages = failures::outagesFor(request);
            failures::reclassify(request.settings, *outages, outages->all[0], kind);
            return correlation::correlationFor(request);
        };
        COMPARE_TEXT(told(*reclassify(OutageClass::external)->reliability),
                     "n1 100-205 external other; n2 600-905 normal maintenance; n3 620-905 internal other");
        QCOMPARE(reclassify(OutageClass::normal)->failureCount(), 1U);
        COMPARE_TEXT(request.settings.text(setting::reclassified), "n1@2026-03-02T01:40:00Z=normal");
        QCOMPARE(reclassify(std::nullopt)->failureCount(), 2U);

        VERIFY_CONTAINS(json(failures::reliabilityFor(
                            imported.ask({"failures.reclassified=n4@2026-03-02T01:40Z=normal"}))),
                        "has no effect");
        VERIFY_REFUSES(imported.ask({"failures.reclassified=n1@noon=fine"}), "must be like");
        VERIFY_REFUSES(imported.ask({"failures.maintenance=2026-03-03/2026-03-02"}), "a later end");
    }

    void anOldRecordDoesNotStretchTheTimeWatched() {
        const auto log = Syslog("n[1-4]", day).crash("n1", 100, 205).text();
        const auto result = measured(
            {{"messages", log},
             {"sinfo", "NODELIST|STATE|TIMESTAMP|REASON\nn9|down*|2025-11-01T10:05:00|Not responding\n"},
             {"t.csv", "node,start,cause\nn2,2025-06-01 10:07,disk\n"}});
        VERIFY_NEAR(result->nodeDays, 5, 1e-9);
        QCOMPARE(result->failures.size(), 1U);
        VERIFY_NEAR(result->availability, 1 - ((105.0 + day) / (5 * day)), 1e-9);
        // A history does cover its time.
        const auto history = measured(
            {{"messages", log},
             {"t.csv", "node,start,cause\nn2,2026-02-01,disk\nn3,2026-02-11,disk\nn4,2026-02-21,disk\n"}});
        VERIFY_NEAR(history->nodeDays, 4 * 30, 1e-9);
    }

    void aSchedulersOpenRecordLastsToTheEnd() {
        const auto result = measured(
            {{"slurmctld.log",
              "[2026-03-02T00:00:00.000] slurmctld version 23.02.6 started on cluster x\n"
              "[2026-03-02T06:00:00.000] error: Nodes n1 not responding, setting DOWN\n"
              "[2026-03-02T08:00:00.000] sched: Allocate JobId=1 NodeList=n2 #CPUs=1 Partition=all\n"}});
        VERIFY_NEAR(result->availability, 1 - (2.0 / 16), 1e-9);
    }

    void aShutdownThatAFaultForcedIsAFailureExceptInMaintenance() {
        constexpr auto hot =
            "kernel: thermal thermal_zone0: critical temperature reached (105 C), shutting down";
        const auto result = measured(Syslog("n[1-5]", day)
                                         .say("n2", 101, hot)
                                         .reboot("n2", 102, 205)
                                         .say("n5", 601, hot)
                                         .reboot("n[1-5]", 602, 805));
        VERIFY_CONTAINS(told(*result), "n2 102-205 internal other");
        VERIFY_CONTAINS(told(*result), "n5 602-805 normal maintenance");
        COMPARE_TEXT(failures::causeOf(*result->outages, result->outage(0)).text(),
                     "Critical temperature reached");
    }

    void aRoutineMentionOrAFaultOfItsOwnMakesNoCascade() {
        Syslog log("n[1-9]", day);
        for (const int minute : {301, 501, 701, 111}) {
            log.say("n2", minute, "sshd[3]: Accepted publickey for ops from n1");
        }
        log.crash("n1", 100, 205)
            .crash("n2", 111, 255)
            .say("n3", 112, "storc[4]: no answer from n1")
            .say("n3", 113, "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus.")
            .crash("n3", 113, 255);
        COMPARE_TEXT(told(*measured(log)),
                     "n1 100-205 internal other; n2 111-255 internal other; n3 113-255 internal other");
    }

    void aFileOfItsOwnThatJustEndsIsUnknown() {
        const auto result =
            measured({{"n1.log", Syslog("n1", day).text()},
                      {"n2.log", Syslog("n2", 600).text()},
                      {"n3.log", Syslog("n3", 900)
                                     .say("n3", 901, "kernel: Kernel panic - not syncing: Fatal exception")
                                     .text()}});
        COMPARE_TEXT(told(*result), "n2 600- unknown other; n3 901- internal other");
        VERIFY_CONTAINS(json(result), "The log of n2 ends before the others");
        COMPARE_TEXT(stillDown(*result), "n3");
        QCOMPARE(result->failures.size(), 1U);
    }

    void aSilenceAfterWhichAllWhoReturnBootIsNoGap() {
        const auto result =
            measured(Syslog("n[1-8]", day).crash("n[1-3]", 600, 705).mute("n[4-8]", 600, day));
        QVERIFY(result->gaps.empty());
        VERIFY_CONTAINS(told(*result), "n8 600- external power");
    }

    void wordsOfAFaultOutweighWordsOfAPlan() {
        COMPARE_TEXT(
            told(*measured(
                {{"t.csv",
                  "node,start,cause\nn1,2026-03-02 00:01,GPU dead - RMA scheduled\n"
                  "n2,2026-03-02 00:02,bad DIMM - swap planned\nn3,2026-03-02 00:03,Power outage\n"
                  "n4,2026-03-02 00:04,power supply failed\nn5,2026-03-02 00:05,planned power outage\n"}})),
            "n1 1- unknown other; n2 2- unknown other; n3 3- unknown power; n4 4- unknown other; n5 5- "
            "normal maintenance");
    }

    void jobsInAnotherZoneAreRemarkedOn() {
        const auto log =
            Syslog("n[1-6]", day).crash("n1", 120, 205).crash("n2", 360, 405).crash("n3", 720, 805);
        const auto withJobs = [&](int hours) {
            std::string rows;
            for (const auto& [node, hour] : {std::pair(1, 2), {2, 6}, {3, 12}}) {
                rows += fmt::format("{0}|ann|NODE_FAIL|2026-03-02T00:00:00|2026-03-02T{1:02}:05:00|n{0}\n",
                                    node, hour + hours);
            }
            return json(measured({{"messages", log.text()}, {"sacct.txt", sacct(rows)}}));
        };
        VERIFY_CONTAINS(withJobs(2), "3 jobs ended in NODE_FAIL 2 h after");
        QVERIFY(!contains(withJobs(0), "--tz"));
    }

    void ratesMatchArithmeticByHand() {
        // Four nodes for a day are 5,760 minutes. Failures take 105 and 315 of them, and a reboot 6.
        const auto result = measured(
            Syslog("n[1-4]", day).crash("n1", 100, 205).crash("n2", 600, 915).reboot("n3", 1001, 1007));
        VERIFY_NEAR(result->failuresPerThousandNodeDays, 500, 1e-9);
        VERIFY_NEAR(result->availability, 1 - (426.0 / 5760), 1e-12);
        VERIFY_NEAR(result->unplannedAvailability, 1 - (420.0 / 5760), 1e-12);
        VERIFY_NEAR(secondsOf(*result->nodeMtbf) / 60, (5760.0 - 426) / 2, 1e-6);
        VERIFY_NEAR(secondsOf(*result->systemMtbf) / 60, 720, 1e-6);
        VERIFY_NEAR(secondsOf(*result->medianRepair) / 60, 210, 1e-6);
    }
};

FAULTLINE_TEST(OutagesTest)

} // namespace faultline::testing

#include "outages_test.moc"
