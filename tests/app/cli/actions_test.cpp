#include "core/base/text.h"
#include "tests/support/fault_samples.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

/// `faultline actions`, and the remedies of `verdicts`. The commands are those of resources/faults.toml. For
/// GEMM on a GB300, the warn line is 1,785 TFlops and the GHR line 1,720.
class ActionsTest : public QObject {
    Q_OBJECT

    struct Session {
        Scratch scratch;

        explicit Session(const Files& files) {
            for (const auto& [name, content] : files) {
                scratch.put("in/" + name, content);
            }
            run("import", {"in", "--sku", "gb300"});
        }

        Run run(const std::string& verb, std::vector<std::string> options = {}) const {
            options.insert(options.begin(), {verb, "c.faultline"});
            return runProgram(options, {}, scratch.path());
        }
        Value actions() const { return run("actions", {"--format", "json"}).json(); }
    };

    /// The words that each command passes to its program, a line each, with "DATE" for the present time.
    static std::string callsOf(const Value& commands) {
        std::string script = R"(date() { echo DATE; }
            scontrol() { echo scontrol "$@" >&2; }
            sbatch() { echo sbatch "$@" >&2; }
            pdsh() { echo pdsh "$@" >&2; }
            )";
        for (const auto& command : commands.items()) {
            script += command["command"].text() + "\n";
        }
        const Scratch scratch;
        return runCommand("sh", {}, script, scratch.path()).err;
    }

    /// "n1; n2|n3"
    static std::string nodesOf(const Value& entries, std::string_view key = "nodes") {
        std::vector<std::string> all;
        std::ranges::transform(entries.items(), std::back_inserter(all),
                               [&](const Value& entry) { return entry[key].text(); });
        return join(all, "|");
    }

private slots:
    void aHealthyFleetNeedsNothing() {
        const Session session({{"g", gemmFleet()}});
        const auto run = session.run("actions", {"--fail-on", "warning"});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.out, "No node is to be drained or retested.");
        const auto actions = session.actions();
        QCOMPARE(actions.fields().size(), 6U);
        for (const auto& [key, value] : actions.fields()) {
            COMPARE_TEXT(key + value.text(), key);
        }
    }

    void nodesThatNeedOneTestShareItsCommandAndNoTwoWriteOneFile() {
        const auto actions = Session({{"g", gemmFleet({{1, 1600}, {2, 1610}, {4, 1760}})}}).actions();
        COMPARE_TEXT(nodesOf(actions["drain"]), "n1|n2");
        COMPARE_TEXT(actions["exclude"].text(), "n[1-2,4]");
        COMPARE_TEXT(callsOf(actions["retest"]),
                     "sbatch -N 1 -w n4 -o retest-gemm-DATE.out --gpus-per-node=4 gpu_test.slurm\n");
        COMPARE_TEXT(callsOf(actions["after_repair"]),
                     "sbatch -N 2 -w n[1-2] -o retest-gemm-2-DATE.out --gpus-per-node=4 gpu_test.slurm\n");
    }

    void aNodeWithTwoFaultsIsDrainedOnceAndTestedForEach() {
        const auto actions =
            Session({{"g", gemmFleet({{1, 1600}})}, {"t", "THERMAL TEST FAILED on n1\n"}}).actions();
        COMPARE_TEXT(nodesOf(actions["drain"]), "n1");
        QCOMPARE(actions["after_repair"].items().size(), 2U);
        VERIFY_CONTAINS(callsOf(actions["after_repair"]), " gpu_test.slurm\n");
        VERIFY_CONTAINS(callsOf(actions["after_repair"]), " thermal_test.slurm\n");
        // Azure has a category for the thermal test, and none for a slow GPU.
        COMPARE_TEXT(nodesOf(actions["guest_health_reports"], "category"),
                     "Resource.Hpc.Unhealthy.HpcDcgmiThermalReport");
    }

    void aGateFailsOnADrainAndPerhapsOnARetest() {
        const Session session({{"g", gemmFleet({{1, 1600}, {4, 1760}})}});
        const auto status = [&](const char* nodes, const char* gate) {
            return session.run("actions", {"--nodes", nodes, "--fail-on", gate}).status;
        };
        QCOMPARE(status("n1", "ghr"), 1);
        QCOMPARE(status("n4", "ghr"), 0);
        QCOMPARE(status("n4", "warning"), 1);
        QCOMPARE(status("n5", "warning"), 0);
        const auto chosen = session.run("actions", {"--nodes", "n4", "--format", "json"}).json();
        COMPARE_TEXT(chosen["exclude"].text() + nodesOf(chosen["drain"]), "n4");
    }

    void aSlowNcclRunIsRepeatedOnItsOwnNodes() {
        const auto actions = Session({{"runs", NcclSample{"n[1-2]", 450, 4, "alltoall_perf"}.text() +
                                                   NcclSample{"n[1,3]", 450, 4, "alltoall_perf"}.text() +
                                                   NcclSample{"n[2-3]", 937, 4, "alltoall_perf"}.text() +
                                                   NcclSample{"n[2,4]", 937, 4, "alltoall_perf"}.text() +
                                                   NcclSample{"n[3-4]", 937, 4, "alltoall_perf"}.text()}})
                                 .actions();
        COMPARE_TEXT(nodesOf(actions["drain"]), "n1");
        const auto calls = callsOf(actions["after_repair"]);
        VERIFY_CONTAINS(calls, "sbatch --exclusive -N 2 -w n[1-2] -o retest-alltoall-DATE.out "
                               "--ntasks-per-node=4 --gpus-per-node=4 --wrap srun --mpi=pmix alltoall_perf ");
    }

    void anOverruleGivesTheReasonOrTakesTheNodeOffTheList() {
        const Session session({{"g", gemmFleet({{1, 1600}})}});
        session.run("note", {"swapped", "--nodes", "n1", "--verdict", "healthy"});
        session.run("note", {"it's \"loud\"; $HOME", "--nodes", "n7", "--verdict", "drain"});
        const auto actions = session.actions();
        COMPARE_TEXT(callsOf(actions["drain"]),
                     "scontrol update NodeName=n7 State=DRAIN Reason=it's \"loud\"; $HOME\n");
        COMPARE_TEXT(actions["exclude"].text(), "n7");
        // No fault names a test, so the health script stands in.
        COMPARE_TEXT(callsOf(actions["after_repair"]),
                     "pdsh -w n7 /etc/slurm/faultline-health.sh --dry-run\n");
    }

    void aLongReasonIsCutToOneShortLine() {
        const Session session({{"g", gemmFleet()}});
        session.run("note", {"fan\nreboot " + std::string(500, 'x'), "--nodes", "n7", "--verdict", "drain"});
        const auto call = callsOf(session.actions()["drain"]);
        VERIFY_CONTAINS(call, "Reason=fan");
        QCOMPARE(std::ranges::count(call, '\n'), 1);
        QVERIFY2(call.size() < 250, call.c_str());
    }

    void aNameThatSlurmWouldReadAsEveryNodeGetsNoCommand() {
        const auto actions = Session({{"messages", xidLine(1, "ALL", 79) + xidLine(1, "n2", 79)}}).actions();
        QCOMPARE(actions["drain"].items().size(), 2U);
        COMPARE_TEXT(actions["exclude"].text(), "n2");
        const auto calls = callsOf(actions["drain"]) + callsOf(actions["after_repair"]);
        VERIFY_CONTAINS(calls, "NodeName=n2 ");
        VERIFY_CONTAINS(calls, "pdsh -w n2 ");
        QCOMPARE(std::ranges::count(calls, '\n'), 2);
    }

    void aDraftHasTheTimeAndTheGpuAndListsWhatIsLeftToFillIn() {
        const auto draft =
            Session({{"messages", xidLine(1.5, "n1", 48)}}).actions()["guest_health_reports"].items().at(0);
        const auto& properties = draft["body"]["properties"];
        COMPARE_TEXT(properties["startDateTime"].text(), "2026-03-03T12:00:00Z");
        COMPARE_TEXT(properties["impactCategory"].text(), "Resource.Hpc.Unhealthy.XID48DoubleBitECC");
        COMPARE_TEXT(properties["additionalProperties"]["Location"].text(), "0000:3b:00");
        QVERIFY(properties["additionalProperties"]["SerialNumber"].isNull());
        COMPARE_TEXT(draft["to_fill_in"].text(),
                     "reportedTimeUtc; impactedResourceId; PhysicalHostName; VmUniqueId; SerialNumber");
    }

    void theCsvHasARowForEachStep() {
        const auto csv =
            Session({{"g", gemmFleet({{1, 1600}, {4, 1760}})}}).run("actions", {"--format", "csv"}).out;
        QVERIFY2(csv.starts_with("step,nodes,text"), csv.c_str());
        for (const auto* row :
             {"\ndrain,n1,", "\nretest,n4,sbatch", "\nafter_repair,n1,sbatch", "\nguest_health_report,n1,"}) {
            VERIFY_CONTAINS(csv, row);
        }
        QCOMPARE(std::ranges::count(csv, '\n'), 5);
    }

    void eachFaultHasItsRemedyAndItsTest_data() {
        QTest::addColumn<std::string>("evidence");
        QTest::addColumn<std::string>("expected");
        const auto row = [](const char* name, const std::string& evidence, const std::string& expected) {
            QTest::newRow(name) << evidence << expected;
        };
        row("a slow GPU", gemmFleet({{1, 1600}}), "drain reset_gpu gemm");
        row("a missing GPU", gemmFleet({{1, 0}}), "drain reboot gemm");
        row("a failed thermal test", "THERMAL TEST FAILED on n1\n", "drain replace thermal");
        row("a double-bit error", xidLine(1, "n1", 48), "drain reset_gpu dcgm");
        row("a GPU off the bus", xidLine(1, "n1", 79), "drain reboot dcgm");
        row("a program's own fault", routineLines(1, 1) + xidLine(1.5, "n1", 13), "healthy  ");
    }

    void eachFaultHasItsRemedyAndItsTest() {
        QFETCH(std::string, evidence);
        QFETCH(std::string, expected);
        const auto verdicts = Session({{"out", evidence}}).run("verdicts", {"--format", "json"}).json();
        const auto& verdict = entryOf(verdicts["nodes"], "node", "n1");
        COMPARE_TEXT(fmt::format("{} {} {}", verdict["action"].text(), verdict["remedy_kind"].text(),
                                 verdict["test"].text()),
                     expected);
    }
};

FAULTLINE_TEST(ActionsTest)

} // namespace faultline::testing

#include "actions_test.moc"
