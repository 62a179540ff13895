#include "core/base/text.h"
#include "core/features/blackholes/feature.h"
#include "core/features/blackholes/present/describe.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/job_history.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

#include <map>

namespace faultline::testing {
namespace {

/// A slurmctld.log, which names no users. For ten days, cpu1 to cpu8 each run a job an hour, and one in
/// eleven fails. cpu5 is then left free.
class ControllerLog {
public:
    /// In seconds, the end of those days.
    static constexpr double later = 10 * 86'400;

    ControllerLog() {
        for (int hour = 0; hour < 250; ++hour) {
            for (int node = 1; node <= 8; ++node) {
                if (const double start = (hour * 3600) + (node * 400); node != 5 || hour < 239) {
                    add(fmt::format("cpu{}", node), start, start, 2400, jobs_ % 11 == 0 && hour < 230);
                }
            }
        }
    }

    /// Without `submit`, the log starts after the job was submitted.
    void add(std::string_view nodes, std::optional<double> submit, double start, double length, bool fails) {
        const int id = ++jobs_;
        if (submit) {
            lines_.emplace(*submit,
                           fmt::format("_slurm_rpc_submit_batch_job: JobId={} InitPrio=7000 usec=400", id));
        }
        lines_.emplace(start, fmt::format("sched: Allocate JobId={} NodeList={} #CPUs={} Partition=batch", id,
                                          nodes, 1 + (id % 4)));
        lines_.emplace(start + length,
                       fmt::format("_job_complete: JobId={} WEXITSTATUS {}", id, fails ? 1 : 0));
    }

    /// A job of srun, which starts as it is asked for and ends after 3 s. Its line names no queue.
    void addSrun(std::string_view node, double start, bool fails) {
        const int id = ++jobs_;
        lines_.emplace(
            start, fmt::format("sched: _slurm_rpc_allocate_resources JobId={} NodeList={} usec=1", id, node));
        lines_.emplace(start + 3, fmt::format("_job_complete: JobId={} WEXITSTATUS {}", id, fails ? 1 : 0));
    }

    /// Jobs that were submitted over the hours before die on cpu5, one every four seconds.
    void eatQueue(int jobs) {
        for (int job = 0; job < jobs; ++job) {
            add("cpu5", later - 9000 + (job * 97), later + (job * 4), 2, true);
        }
    }

    void addJobsThatRunThrough(int jobs) {
        for (int job = 0; job < jobs; ++job) {
            add("cpu5", later - 600 + (job * 20), later - 600 + (job * 20), 9 * 3600, false);
        }
    }

    std::string text() const {
        std::string text;
        for (const auto& [second, line] : lines_) {
            text +=
                fmt::format("[{}.000] {}\n",
                            formatUtc("%Y-%m-%dT%H:%M:%S", atMinute(0) + durationOfSeconds(second)), line);
        }
        return text;
    }

private:
    std::multimap<double, std::string> lines_;
    int jobs_ = 0;
};

} // namespace

class BlackHolesTest : public QObject {
    Q_OBJECT

    static Value judge(const JobHistory& jobs, const std::string& log = {}) {
        Imported input(log.empty() ? Files{{"sacct", jobs.text()}}
                                   : Files{{"sacct", jobs.text()}, {"messages", log}});
        return blackholes::toValue(blackholes::holesFor(input.ask()), {});
    }

    static Value judge(const ControllerLog& jobs, const std::string& log = {}) {
        Imported input(log.empty() ? Files{{"slurmctld.log", jobs.text()}}
                                   : Files{{"slurmctld.log", jobs.text()}, {"messages", log}});
        return blackholes::toValue(blackholes::holesFor(input.ask()), {});
    }

    /// "n3 20 constant unknown"
    static std::string brief(const Value& result) {
        std::vector<std::string> holes;
        for (const auto& hole : result["nodes"].items()) {
            holes.push_back(fmt::format("{} {} {} {}", hole["node"].text(), hole["jobs_lost"].text(),
                                        hole["kind"].text(), hole["illness"].text()));
        }
        return join(holes, ", ");
    }

private slots:
    void ordinaryFailuresConvictNobody() { COMPARE_TEXT(brief(judge(JobHistory())), ""); }

    void aNodeThatKillsEverybodysJobsIsFound() {
        const auto result = judge(JobHistory().kill("n3", 20));
        COMPARE_TEXT(brief(result), "n3 20 constant unknown");
        const auto& hole = result["nodes"].items()[0];
        COMPARE_TEXT(hole["since"].text() + " " + hole["until"].text(),
                     "2026-03-04T02:00:00Z 2026-03-04T02:19:06Z");
        COMPARE_TEXT(hole["users"].text() + " " + hole["ongoing"].text(), "5 true");
    }

    void oneThatKillsEveryOtherJobIsIntermittent() {
        JobHistory jobs;
        for (int job = 0; job < 59; ++job) {
            jobs.add(fmt::format("u{}", job % 5), "n3", JobHistory::later + job, job % 2 == 0);
        }
        COMPARE_TEXT(brief(judge(jobs)), "n3 30 intermittent unknown");
    }

    void oneUsersJobsAloneConvictNoNode() {
        JobHistory jobs;
        for (int job = 0; job < 300; ++job) {
            jobs.add("u1", "n3", JobHistory::later + job, true);
        }
        COMPARE_TEXT(brief(judge(jobs)), "");
    }

    void twoBrokenArraysOnOneIdleNodeConvictNobody() {
        JobHistory jobs;
        for (int task = 0; task < 200; ++task) {
            jobs.add(task < 100 ? "u1" : "u2", "n3", JobHistory::later + task, true,
                     fmt::format("{}_{}", 90'000 + (task / 100), task));
        }
        COMPARE_TEXT(brief(judge(jobs)), "");
    }

    void aWideJobIsChargedToTheNodeThatAllOfThemShare() {
        JobHistory jobs;
        for (int job = 0; job < 30; ++job) {
            jobs.add(fmt::format("u{}", job % 5), job % 3 == 0 ? "n[1,3]" : "n[3-4]", JobHistory::later + job,
                     true);
        }
        COMPARE_TEXT(brief(judge(jobs)), "n3 30 constant unknown");
    }

    void nodesThatAlwaysRanTogetherAreUnresolved() {
        const auto result = judge(JobHistory().kill("n[3-4]", 30));
        COMPARE_TEXT(brief(result), "");
        COMPARE_TEXT(result["unresolved"].items().at(0)["nodes"].text(), "n3; n4");
    }

    void whenJobsDieEverywhereNoNodeIsToBlame() {
        JobHistory jobs;
        for (int node = 1; node <= 12; ++node) {
            jobs.kill(fmt::format("n{}", node), 20);
        }
        COMPARE_TEXT(brief(judge(jobs)), "");
    }

    void unnamedJobsThatMayBeOneUsersConvictNoNode_data() {
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<int>("together");
        QTest::addColumn<double>("pause");
        QTest::addColumn<double>("wait");
        QTest::newRow("by hand") << "cpu5" << 1 << 300.0 << 0.0;
        QTest::newRow("by a script that retries at once") << "cpu5" << 1 << 12.0 << 0.0;
        QTest::newRow("twice a day") << "cpu5" << 1 << 43'200.0 << 0.0;
        QTest::newRow("behind a queue") << "cpu5" << 1 << 900.0 << 600.0;
        QTest::newRow("three at a time") << "cpu5" << 3 << 900.0 << 300.0;
        QTest::newRow("all at once") << "cpu5" << 60 << 0.0 << 3000.0;
        QTest::newRow("on two nodes") << "cpu[5,9]" << 1 << 300.0 << 0.0;
    }

    void unnamedJobsThatMayBeOneUsersConvictNoNode() {
        QFETCH(const QString, nodes);
        QFETCH(const int, together);
        QFETCH(const double, pause);
        QFETCH(const double, wait);
        ControllerLog log;
        for (int job = 0; job < 60; ++job) {
            const int round = job / together;
            const double submit = ControllerLog::later + (round * pause);
            log.add(nodes.toStdString(), submit + (job % together), submit + wait + (job % together * 12), 11,
                    true);
        }
        const auto result = judge(log);
        COMPARE_TEXT(brief(result) + result["unresolved"].text(), "");
        VERIFY_NEAR(result["maybe_one_user"].items().at(0)["jobs_failed"], 60, 0);
    }

    void aLoopOverSrunConvictsNoNode() {
        ControllerLog log;
        for (int job = 0; job < 60; ++job) {
            log.addSrun("cpu1", job * 3600, false);
            log.addSrun("cpu5", ControllerLog::later + (job * 4), true);
        }
        const auto result = judge(log);
        COMPARE_TEXT(brief(result), "");
        COMPARE_TEXT(result["maybe_one_user"].items().at(0)["node"].text(), "cpu5");
    }

    void aNodeThatEatsAQueueOfUnnamedJobsIsFound() {
        ControllerLog log;
        log.eatQueue(25);
        COMPARE_TEXT(brief(judge(log)), "cpu5 25 constant unknown");
    }

    void unnamedJobsThatStartBackToBackWereWaiting() {
        ControllerLog log;
        for (int job = 0; job < 25; ++job) {
            log.add("cpu5", std::nullopt, ControllerLog::later + (job * 4), 2, true);
        }
        COMPARE_TEXT(brief(judge(log)), "cpu5 25 constant unknown");
    }

    /// A node that cannot start jobs may still finish those that it has, so they do not outweigh a long
    /// queue.
    void jobsThatRanThroughAndCompletedSpeakForTheNode() {
        ControllerLog few;
        few.addJobsThatRunThrough(4);
        auto many = few;
        few.eatQueue(25);
        const auto result = judge(few);
        COMPARE_TEXT(brief(result), "");
        VERIFY_NEAR(result["maybe_one_user"].items().at(0)["jobs_ran_through"], 4, 0);
        many.eatQueue(80);
        COMPARE_TEXT(brief(judge(many)), "cpu5 80 constant unknown");
    }

    void anIllnessConvictsWhereUnnamedJobsLeaveItOpen() {
        ControllerLog jobs;
        Syslog log("cpu[1-8]", 15'000);
        for (int job = 0; job < 20; ++job) {
            const double start = ControllerLog::later + (job * 300);
            jobs.add("cpu5", start, start, 11, true);
            log.say("cpu5", (start + 3) / 60,
                    "slurmstepd[9]: error: write /tmp/job: No space left on device");
        }
        COMPARE_TEXT(brief(judge(jobs, log.text())), "cpu5 20 constant scratch_full");
        jobs.addJobsThatRunThrough(2);
        COMPARE_TEXT(brief(judge(jobs, log.text())), "");
    }

    void theLogsNameEachOfTheTwelveIllnesses_data() {
        QTest::addColumn<QString>("line");
        for (const auto& [illness, line] :
             Files{{"gpu_driver", "slurmstepd[9]: NVIDIA-SMI has failed because it couldn't communicate with "
                                  "the NVIDIA driver."},
                   {"parallel_fs", "slurmstepd[9]: error: couldn't chdir to `/lustre/u1': Transport endpoint "
                                   "is not connected"},
                   {"scratch_full", "slurmstepd[9]: error: write /tmp/job: No space left on device"},
                   {"infiniband", "kernel: mlx5_core 0000:3b:00.0 ib0: Link down"},
                   {"clock", "chronyd[5]: System clock wrong by 312.5 seconds"},
                   {"smart", "smartd[4]: Device: /dev/sda [SAT], 48 Currently unreadable (pending) sectors"},
                   {"services", "systemd[1]: munge.service: Failed with result 'exit-code'."},
                   {"authentication",
                    "nslcd[7]: [8b4567] no available LDAP server found: Can't contact LDAP server"},
                   {"rogue_processes", "nhc[3]: Health check failed:  check_ps_unauth_users:  Unauthorized "
                                       "user \"u9\" running on node"},
                   {"raid", "kernel: md/raid1:md0: Disk failure on sdb1, disabling device."},
                   {"swap", "nhc[3]: Health check failed:  check_hw_swap_free:  Actual free swap size (0 kB) "
                            "less than minimum allowed"},
                   {"network", "kernel: e1000e: eth0 NIC Link is Down"},
                   {"unknown", "sshd[2]: Accepted publickey for u1 from 10.0.0.9 port 22 ssh2"}}) {
            QTest::newRow(illness.c_str()) << line.c_str();
        }
    }

    void theLogsNameEachOfTheTwelveIllnesses() {
        QFETCH(const QString, line);
        Syslog log("n[1-12]", 3100);
        for (int job = 0; job < 20; ++job) {
            log.say("n3", JobHistory::later + job + 0.05, line.toStdString());
        }
        COMPARE_TEXT(brief(judge(JobHistory().kill("n3", 20), log.text())),
                     std::string("n3 20 constant ") + QTest::currentDataTag());
    }

    /// The third failure drains n3 and saves the other 17. Three failures in a row on n5 idle it for nothing.
    void aReplayCountsJobsSavedAndHoursIdled() {
        Imported input(
            {{"sacct", JobHistory().kill("n3", 20).kill("n5", 3).add("u1", "n1", 4000, false).text()}});
        const auto replay = [&](const std::vector<std::string>& settings) {
            return blackholes::replayFor(input.ask(settings))->chosen;
        };
        const auto byDefault = replay({});
        QCOMPARE(byDefault.saved, 17U);
        QCOMPARE(byDefault.drains.size(), 2U);
        VERIFY_NEAR(byDefault.healthyHours, 8, 0.01);
        const auto patient = replay({"replay.failures=5"});
        QCOMPARE(patient.saved, 15U);
        VERIFY_NEAR(patient.healthyHours, 0, 0);
        QCOMPARE(replay({"replay.users=6"}).saved, 0U);
    }
};

FAULTLINE_TEST(BlackHolesTest)

} // namespace faultline::testing

#include "blackholes_test.moc"
