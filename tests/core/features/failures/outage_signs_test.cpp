// What shows that a node was down, and what shows that it is back.
#include "core/stats/random.h"
#include "tests/support/outage_fixture.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class OutageSignsTest : public QObject, OutageFixture {
    Q_OBJECT

    static constexpr auto panic = "kernel: Kernel panic - not syncing: Attempted to kill init!";
    static constexpr auto login = "sshd[4]: Accepted publickey for ops";

    /// Each node logs a login at minute 0 and at the end of the day, and has no heartbeat.
    static Syslog quiet(std::string_view nodes) {
        return Syslog("", 0).say(nodes, 0, login).say(nodes, day, login);
    }

private slots:
    void nodesThatLogOnEventsAreQuietAndNotDown() {
        stats::Random random(3);
        Syslog log("", 0);
        for (int node = 1; node <= 6; ++node) {
            for (double minute = 0; minute < 3 * day; minute += 2 + (10 * random.uniform())) {
                minute += random.uniform() < 0.01 ? 400 : 0;
                log.say(fmt::format("n{}", node), minute, "runner[8]: task finished");
            }
        }
        const auto result = measured(log);
        COMPARE_TEXT(told(*result), "");
        VERIFY_CONTAINS(headline(result), "Cannot tell");
        QVERIFY(!result->failuresPerThousandNodeDays && !result->availability);
    }

    void jobsOfOneLengthAndARepeatedErrorAreNoHeartbeat() {
        auto log = quiet("n[1-4]");
        for (int minute = 0; minute < day; minute += minute == 500 ? 300 : 5) {
            log.say("n1", minute, "slurmd[9]: Launching batch job 12 for UID 7")
                .say("n2", minute, "kernel: ib0: queue stopped")
                .say("n3", minute, "backupd[3]: error: cannot open the catalogue");
        }
        const auto result = measured(log);
        COMPARE_TEXT(told(*result), "");
        QCOMPARE(result->rarelyHeard.size(), 4U);
    }

    void aProgramThatComesAndGoesIsNoHeartbeat() {
        auto log = quiet("n[1-4]");
        for (int minute = 0; minute < day; minute += minute % 300 == 180 ? 120 : 2) {
            log.say("n1", minute, "train[3]: step done");
        }
        COMPARE_TEXT(told(*measured(log)), "");
    }

    void nodeStatesInAnotherZoneAreSaidToBe() {
        const auto log =
            Syslog("n[1-8]", 2 * day).crash("n1", 100, 205).crash("n2", 600, 705).crash("n3", 1000, 1105);
        const auto remarksAfter = [&](int minutes) {
            std::string states = "NODELIST|STATE|TIMESTAMP|REASON\n";
            for (const auto& [node, minute] : {std::pair("n1", 105), {"n2", 605}, {"n3", 1005}}) {
                states += fmt::format("{}|down*|{}|Not responding\n", node,
                                      formatUtc("%Y-%m-%dT%H:%M:%S", atMinute(minute + minutes)));
            }
            return measured({{"messages", log.text()}, {"sinfo", states}})->outages->clockRemarks;
        };
        QVERIFY(remarksAfter(0).empty());
        VERIFY_CONTAINS(remarksAfter(540).at(0).text.text(), "3 outages 9 h after");
    }

    void aHeartbeatNeedNotBeCronsNorExact() {
        stats::Random random(5);
        Syslog log("n[1-3]", day);
        for (int minute = 0; minute <= day; minute += minute == 500 ? 300 : 10) {
            log.say("n4", minute + (random.uniform() / 2), "agent[3]: sample sent");
            log.say("n4", minute + (minute == 500 ? 0 : 9 * random.uniform()), login);
        }
        const auto result = measured(log);
        QCOMPARE(result->shown.size(), 1U);
        VERIFY_NEAR(secondsOf(*result->outage(0).length()) / 60, 300, 1);
    }

    void aHeartbeatThatWasSwitchedOffProvesNothingAfterwards() {
        const auto log =
            Syslog("n[1-4]", day).mute("n1", 600, day).say("n1", 800, login).say("n1", 1000, login);
        COMPARE_TEXT(told(*measured(log)), "");
    }

    void theOnlyHeartbeatIsLostWhileOthersLogOn() {
        const auto result = measured(Syslog("n1", 600).say("n[2-4]", 900, login).say("n[2-4]", day, login));
        COMPARE_TEXT(stillDown(*result), "n1");
        QVERIFY(result->gaps.empty());
    }

    void aDumpOfKernelErrorsAfterEachHangIsNoBoot() {
        Syslog log("n[1-8]", day);
        for (int node = 1; node <= 4; ++node) {
            const auto name = fmt::format("n{}", node);
            log.mute(name, node * 200, (node * 200) + 25)
                .say(name, (node * 200) + 25, "kernel: hca0: internal error detected")
                .say(name, (node * 200) + 25.1, "kernel: hca0: dumping registers")
                .say(name, (node * 200) + 25.2, "kernel: hca0: word[3] = 0x1f00");
        }
        COMPARE_TEXT(told(*measured(log)), "");
    }

    void aPanicIsAnOutageThatItsTraceDoesNotEnd() {
        const auto result = measured(quiet("n[1-2]")
                                         .say("n[3-5]", 100, panic)
                                         .say("n[3-4]", 100.1, "kernel: Call Trace:")
                                         .say("n[3-4]", 102, "kernel: Kernel Offset: disabled")
                                         .say("n4", 300, login));
        COMPARE_TEXT(told(*result),
                     "n3 100- internal other; n4 100-300 internal other; n5 100- internal other");
        COMPARE_TEXT(stillDown(*result), "n3 n5");
        COMPARE_TEXT(stillDown(*measured(Syslog("", 0).say("n1", 5, panic))), "n1");
    }

    void thePanicsLastLineIsNoSignOfLifeHoweverLate() {
        const auto log = Syslog("n[1-4]", day)
                             .mute("n1", 605, day)
                             .say("n1", 605, panic)
                             .say("n1", 615, "kernel: Kernel Offset: 0x1e000000 from 0xffffffff81000000");
        const auto result = measured(log);
        COMPARE_TEXT(stillDown(*result), "n1");
        QCOMPARE(result->failures.size(), 1U);
    }

    void theKernelThatSavesADumpIsNoSignOfLife() {
        auto log = quiet("n1");
        log.say("n[2-3]", 100, panic)
            .say("n[2-3]", 100.5, "kernel: Linux version 6.1.0-18-amd64")
            .say("n[2-3]", 100.6, "kernel: Command line: ro irqpoll elfcorehdr=0x2f000000")
            .say("n[2-3]", 103, "kdump[5]: saving vmcore complete")
            .crash("n3", 103, 110);
        COMPARE_TEXT(told(*measured(log)), "n2 100- internal other; n3 100-110 internal other");
    }

    void aProgramThatQuotesAPanicHasNotCrashed() {
        COMPARE_TEXT(told(*measured(quiet("n1").say(
                         "head", 100, "alertd[3]: n7 said: Kernel panic - not syncing: Fatal exception"))),
                     "");
    }

    void aPanicWithNoDateIsSaidNotToCount() {
        VERIFY_CONTAINS(
            json(measured({{"messages", Syslog("n[1-2]", day).text()},
                           {"n1.dmesg", "[    1.000000] usb 1-1: new device\n"
                                        "[   90.000000] Kernel panic - not syncing: Fatal exception\n"}})),
            "Not counted: 1 line of a crash");
    }

    void aLaterJobEndsAnOutage() {
        const auto result = measured(
            {{"messages", quiet("n1").say("n[2-3]", 100, panic).text()},
             {"sinfo", "NODELIST|STATE|TIMESTAMP|REASON\nn[4-5]|down*|2026-03-02T03:00:00|Not responding\n"},
             {"sacct.txt", sacct("1|ann|COMPLETED|2026-03-02T05:00:00|2026-03-02T06:00:00|n[2,4]\n"
                                 "2|ann|NODE_FAIL|2026-03-02T01:41:00|2026-03-02T01:45:00|n3\n")}});
        COMPARE_TEXT(told(*result), "n2 100-300 internal other; n3 100- internal other; "
                                    "n4 180-300 unknown other; n5 180- unknown other");
        COMPARE_TEXT(stillDown(*result), "n3 n5");
    }

    void aTablesRowWithoutAnEndIsNotStillDown() {
        COMPARE_TEXT(stillDown(*measured({{"t.csv", "node,start,cause\nn1,2026-03-02 00:01,disk\n"}})), "");
    }

    void aReportIsAnOutageOfTheNodeThatItNames() {
        const auto result = measured(
            quiet("head")
                .say("n[08-10]", 96, login)
                .say("head", 100, "slurmctld[7]: error: Nodes n[08,10-11] not responding, setting DOWN")
                .say("head", 200, "slurmctld[7]: error: Nodes n09 not responding")
                .say("head", 300, "slurmctld[7]: Node n10 now responding")
                .say("head", 900, "slurmctld[7]: error: Nodes n08 not responding, setting DOWN"));
        COMPARE_TEXT(told(*result),
                     "n08 96- unknown other; n10 96-300 unknown other; n11 100- unknown other");
        COMPARE_TEXT(stillDown(*result), "n08 n11");
        COMPARE_TEXT(failures::causeOf(*result->outages, result->outage(0)).text(), "Reported down by head");
    }

    void aReportThatLagsBehindTheBootIsOfTheSameOutage() {
        const auto result =
            measured(Syslog("n[1-3],head", day)
                         .crash("n1", 100, 104)
                         .say("head", 106, "slurmctld[7]: error: Nodes n1 not responding, setting DOWN"));
        COMPARE_TEXT(told(*result), "n1 100-104 internal other");
    }

    void aLostJobMakesAnOutageOfTheOneNodeThatFellSilent() {
        const auto result = measured(
            {{"messages",
              quiet("n[1-2]").say("n3", 0, login).say("n[1-2]", 121, "slurmstepd[3]: done with job").text()},
             {"more", Syslog("n[4-6]", day).mute("n4", 600, 635).text()},
             {"sacct.txt", sacct("1|ann|NODE_FAIL|2026-03-02T01:00:00|2026-03-02T02:00:00|n[1-3]\n"
                                 "2|ann|NODE_FAIL|2026-03-02T09:00:00|2026-03-02T10:06:00|n4\n")}});
        COMPARE_TEXT(told(*result), "n3 120- unknown other; n4 606-640 internal other");
        COMPARE_TEXT(stillDown(*result), "n3");
    }

    void noFailureIsClaimedOnlyWhereOneWouldHaveShown() {
        COMPARE_TEXT(headline(measured(Syslog("n[1-4]", day))), "0 failures among 4 nodes in 24 h.");
        VERIFY_CONTAINS(headline(measured(quiet("n[1-4]"))), "Cannot tell");
        VERIFY_CONTAINS(headline(measured(quiet("n[1-4]").crash("n1", 0, 500))), "At least 1 failure");
        VERIFY_CONTAINS(
            headline(measured(
                {{"sacct.txt", sacct("1|ann|COMPLETED|2026-03-02T05:00:00|2026-03-02T06:00:00|n1\n")}})),
            "Cannot tell");
        VERIFY_CONTAINS(headline(measured(Syslog("n[1-4]", day), {}, {.since = atMinute(2 * day)})),
                        "Cannot tell");
    }
};

FAULTLINE_TEST(OutageSignsTest)

} // namespace faultline::testing

#include "outage_signs_test.moc"
