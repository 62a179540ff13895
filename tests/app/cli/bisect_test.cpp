#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <QProcess>
#include <QScopeGuard>

#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace faultline::testing {

class BisectTest : public QObject {
    Q_OBJECT

    struct Session {
        Scratch scratch;

        Run operator()(std::vector<std::string> arguments) const {
            arguments.insert(arguments.begin(), {"bisect", "c.faultline", "--format", "json"});
            return runProgram(arguments, "", scratch.path());
        }
    };
    static std::string hostsOf(const Value& test) {
        std::vector<std::string> hosts;
        std::ranges::transform(test["nodes"].items(), std::back_inserter(hosts),
                               [](const Value& node) { return node.text(); });
        return join(hosts, ",");
    }
    static bool holds(const Value& test, const std::string& node) {
        return contains("," + hostsOf(test) + ",", "," + node + ",");
    }
    static std::string endOf(const Value& state) {
        return fmt::format("done={} round={} bad={}", state["done"].text(), state["round"].text(),
                           state["bad"].text());
    }
    static bool isAlive(const std::filesystem::path& pidFile) {
        const auto stat = "/proc/" + std::string(trim(readFile(pidFile))) + "/stat";
        return std::filesystem::exists(stat) && !contains(readFile(stat), ") Z ");
    }

private slots:
    void resumeGoesOnWithAnEarlierBisection() {
        const Scratch scratch;
        const auto run = [&](std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(), {"bisect", scratch / "c.faultline", "--format", "json"});
            return runProgram(arguments);
        };
        run({"start", "--nodes", "n[1-9]"});
        const auto marked = run({"record", "--pass", "n[1-3]"}).out;
        QVERIFY(run({"start", "--nodes", "n[10-18]"}).out != marked);
        COMPARE_TEXT(run({"resume", "--nodes", "n[1-9]"}).out, marked);
        COMPARE_TEXT(run({"next"}).out, marked);
        VERIFY_CONTAINS(run({"resume", "--nodes", "n[1-8]"}).err, "no bisection of n[1-8]");
    }

    void marksLeadToTheNodeAndEveryStepCanBeUndone() {
        const Session bisect;
        std::vector<std::string> states{bisect({"start", "--nodes", "n[1-18]"}).out};
        for (auto state = bisect({"next"}).json(); !state["tests"].items().empty();
             state = bisect({"next"}).json()) {
            const auto& test = state["tests"].items()[0];
            states.push_back(bisect({"record", holds(test, "n8") ? "--fail" : "--pass", hostsOf(test)}).out);
        }
        COMPARE_TEXT(endOf(bisect({"next"}).json()), "done=true round=3 bad=n8");
        QCOMPARE(bisect({"next"}).json()["good"].items().size(), 17U);
        for (states.pop_back(); !states.empty(); states.pop_back()) {
            COMPARE_TEXT(bisect({"undo"}).out, states.back());
        }
        VERIFY_CONTAINS(bisect({"undo"}).err, "nothing to undo");
    }

    void outputFilesAreMatchedByTheirHostsWithOrWithoutABaseline() {
        for (const auto* sku : {"gb300", "none"}) {
            const Session bisect;
            auto state = bisect({"start", "--nodes", "n[1-12]", "--strategy", "halves", "--sku", sku}).json();
            for (int round = 1; round < 9 && !state["tests"].items().empty(); ++round) {
                std::vector<std::string> call{"import", bisect.scratch / "c.faultline"};
                for (const auto& test : state["tests"].items()) {
                    call.push_back(bisect.scratch.put(
                        fmt::format("slurm-{}{}.out", round, call.size()),
                        NcclSample{hostsOf(test), holds(test, "n5") ? 450.0 : 940}.text()));
                }
                QCOMPARE(runProgram(call).status, 0);
                state = bisect({"next"}).json();
            }
            COMPARE_TEXT(endOf(state), "done=true round=4 bad=n5");
            // An undone run stays undone, although its file is still in the case.
            bisect({"undo"});
            COMPARE_TEXT(endOf(bisect({"next"}).json()), "done=false round=4 bad=n5");
        }
    }

    void runsAlreadyInTheCaseCount() {
        const Session bisect;
        for (const auto& run :
             std::vector<NcclSample>{{"n[1-18]", 450}, {"n1,n2", 450}, {"n1,n3", 450}, {"n2,n3"}}) {
            runProgram({"import", bisect.scratch / "c.faultline",
                        bisect.scratch.put(run.hostlist, run.text()), "--sku", "gb300"});
        }
        const auto state = bisect({"start", "--nodes", "n[1-18]"}).json();
        COMPARE_TEXT(endOf(state), "done=false round=1 bad=n1");
        VERIFY_CONTAINS(state["tests"].items().at(0)["command"].text(),
                        "sbatch --exclusive -N 17 -w 'n[2-18]' --ntasks-per-node=4");
    }

    void nonsenseGetsAMessageAndNoGuess() {
        const Session bisect;
        VERIFY_CONTAINS(bisect({"start", "--nodes", "n1"}).err, "at least 2 nodes");
        QVERIFY(!std::filesystem::exists(bisect.scratch / "c.faultline"));
        const auto start = bisect({"start", "--nodes", "n[1-6]"}).out;
        VERIFY_CONTAINS(bisect({"record", "--fail", "n1,x9"}).err, "wrong nodes: x9");
        VERIFY_CONTAINS(bisect({"record", "--fail", "n1"}).err, "proves nothing");
        VERIFY_CONTAINS(bisect({"record", "--pass", "n[1-3]", "--fail", "n[1-3]"}).err, "contradictory");
        COMPARE_TEXT(bisect({"next"}).out, start);
        VERIFY_CONTAINS(bisect({"record", bisect.scratch.put("other.out", NcclSample{"n1,x9"}.text())}).err,
                        "no new result");

        bisect({"record", "--pass", "n[1-3]"});
        const auto contradicted = bisect({"record", "--fail", "n[1-3]"});
        VERIFY_CONTAINS(contradicted.err, "Contradictory results: n[1-3]");
        COMPARE_TEXT(contradicted.json()["bad"].text(), "");

        bisect({"start", "--nodes", "m[1-18]"});
        const auto hopeless = bisect({"run", "--launcher", "false"});
        VERIFY_CONTAINS(hopeless.err, "No test has passed");
        QCOMPARE(hopeless.json()["unresolved"].items().size(), 18U);
    }

    void hostNamesAreNeverShellText() {
        const Session bisect;
        const auto state = bisect({"start", "--nodes", "$(>pwned),a;b,it's,n4", "--command",
                                   "echo {hosts} '{hosts}' \"{hosts}\""})
                               .json();
        for (const auto& test : state["tests"].items()) {
            COMPARE_TEXT(runCommand("sh", {"-c", test["command"].text()}, "", bisect.scratch.path()).out,
                         fmt::format("{0} {0} {0}\n", hostsOf(test)));
        }
        bisect.scratch.put("test.sh", "for host; do [ \"$host\" != 'a;b' ] || exit 1; done\n");
        COMPARE_TEXT(bisect({"run", "--launcher", "sh test.sh"}).json()["bad"].text(), "a;b");
        QVERIFY(!std::filesystem::exists(bisect.scratch / "pwned"));
        VERIFY_CONTAINS(bisect({"run"}).err, "options are missing");
    }

    void aRoundsTestsRunTogetherAndAHangFails() {
        const Session bisect;
        // Each of round 1's tests waits for the other to start, so one after the other they would both hang.
        bisect.scratch.put(
            "test.sh", "touch started.$1\nuntil [ -e started.n1 ] && [ -e started.n4 ]; do sleep 0.05; done\n"
                       "for host; do [ $host != n2 ] || { sleep 600 & echo $! > hung; wait; }; done\n");
        bisect({"start", "--nodes", "n[1-6]"});
        COMPARE_TEXT(endOf(bisect({"run", "--launcher", "sh test.sh", "--timeout", "2s"}).json()),
                     "done=true round=3 bad=n2");
        QTRY_VERIFY(!isAlive(bisect.scratch / "hung"));
    }

    void aRunThatDiedFailsWhateverItsExitStatus() {
        const Session bisect;
        bisect.scratch.put(
            "test.sh", "for host; do [ $host != n2 ] || echo \"n2: Test CUDA failure a.cu:1 'ECC'\"; done\n");
        bisect({"start", "--nodes", "n[1-6]"});
        COMPARE_TEXT(endOf(bisect({"run", "--launcher", "sh test.sh"}).json()), "done=true round=3 bad=n2");
    }

    void lentNodesConvictOnlyOnceSomethingHasPassed() {
        const Session bisect;
        bisect.scratch.put("test.sh", "case \"$*\" in *n*) exit 1;; esac\n");
        for (const auto& [launcher, bad] : {std::pair{"false", ""}, {"sh test.sh", "n1; n2"}}) {
            bisect({"start", "--nodes", "n[1-2]", "--good", "g[1-2]"});
            COMPARE_TEXT(bisect({"run", "--launcher", launcher}).json()["bad"].text(), bad);
        }
    }

    void noPassClearsWrongValues() {
        const Session bisect;
        for (const auto& run : std::vector<NcclSample>{
                 {.hostlist = "n1,n2", .wrong = 1}, {.hostlist = "n1,n3", .wrong = 1}, {"n[1-4]"}}) {
            runProgram({"import", bisect.scratch / "c.faultline",
                        bisect.scratch.put(run.hostlist, run.text()), "--sku", "gb300"});
        }
        COMPARE_TEXT(bisect({"start", "--nodes", "n[1-4]"}).json()["bad"].text(), "n1");
    }

    void aBrokenLauncherSaysNothingOfTheNodes() {
        const Session bisect;
        const auto start = bisect({"start", "--nodes", "n[1-6]"}).out;
        VERIFY_CONTAINS(bisect({"run", "--launcher", "./absent"}).err, "cannot be started");
        VERIFY_CONTAINS(bisect({"run", "--launcher", "sh -c absent-command"}).err,
                        "could not run its command");
        VERIFY_CONTAINS(bisect({"run", "--launcher", "sh -c 'echo {hosts}'"}).err, "a word of its own");
        bisect.scratch.put("elsewhere.out", NcclSample{"x[1-3]"}.text());
        VERIFY_CONTAINS(bisect({"run", "--launcher", "sh -c 'cat elsewhere.out'"}).err,
                        "printed a run of other nodes");
        COMPARE_TEXT(bisect({"next"}).out, start);
    }

    void cancellingStopsTheTestsAndRecordsNothing() {
        const Session bisect;
        const auto start = bisect({"start", "--nodes", "n[1-6]"}).out;
        QProcess program;
        program.setWorkingDirectory(bisect.scratch.path().c_str());
        program.start(programPath().c_str(),
                      {"bisect", "c.faultline", "run", "--launcher",
                       "sh -c 'sleep 600 & echo $! > $0.tmp; mv $0.tmp $0.pid; wait'"});
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(bisect.scratch / "n1.pid"), 30'000);
        kill(static_cast<pid_t>(program.processId()), SIGINT);
        QVERIFY(program.waitForFinished());
        QCOMPARE(program.exitCode(), 2);
        QTRY_VERIFY(!isAlive(bisect.scratch / "n1.pid"));
        COMPARE_TEXT(bisect({"next"}).out, start);
    }

    NEEDS_SLURM void findsAPlantedNodeThroughARealSlurm() {
        const Session bisect;
        const std::string folder = bisect.scratch.path();
        const std::string script = simulator("local_slurm.sh");
        const auto stop = qScopeGuard([&] { runCommand("sh", {script, "stop", folder}); });
        const auto started = runCommand("sh", {script, "start", folder, "9"});
        QVERIFY2(started.status == 0, started.err.c_str());

        // It stands in for the GPUs: the job's first task prints a run of the nodes that Slurm really gave
        // it.
        bisect.scratch.put(
            "fake_nccl.sh",
            "[ \"$SLURM_PROCID\" = 0 ] || exit 0\necho '# Using devices'\nspeed=940.00\n"
            "for host in $(scontrol show hostnames); do\n"
            "  for gpu in 0 1 2 3; do echo \"#  Rank 0 Pid $$ on $host device $gpu [0x00] NVIDIA GB300\"; "
            "done\n"
            "  [ $host != n5 ] || speed=450.00\ndone\n"
            "echo '# size count type redop root time algbw busbw #wrong'\n"
            "echo \"17179869184 1 float sum -1 1.0 1.00 $speed 0\"\necho '# Avg bus bandwidth : 1'\n");
        bisect({"start", "--nodes", "n[1-9]", "--sku", "gb300"});
        const auto run =
            bisect({"run", "--timeout", "2m", "--launcher",
                    "SLURM_CONF=" + folder + "/slurm.conf srun -N {count} -w {hostlist} sh fake_nccl.sh"});
        COMPARE_TEXT(endOf(run.json()), "done=true round=3 bad=n5");
        COMPARE_TEXT(
            runProgram({"nccl", bisect.scratch / "c.faultline", "--format", "json"}).json()["bad"].text(),
            "n5");
    }
};

FAULTLINE_TEST(BisectTest)

} // namespace faultline::testing

#include "bisect_test.moc"
