#include "core/base/text.h"
#include "tests/support/job_history.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

class HealthAnswersTest : public QObject {
    Q_OBJECT

    static Value health(const std::filesystem::path& file, std::vector<std::string> options = {}) {
        options.insert(options.begin(), {"health", file, "--format", "json"});
        return runProgram(options).json();
    }

    /// "n1 gpu_memory failing", a line each.
    static std::string findingsIn(const Value& result) {
        std::string text;
        for (const auto& finding : result["findings"].items()) {
            text += fmt::format("{} {} {}\n", finding["node"].text(), finding["illness"].text(),
                                finding["standing"].text());
        }
        return text;
    }

    static Value ofText(const std::string& text) {
        const Scratch scratch;
        return health(scratch.put("out.txt", text), {"--host", "n1"});
    }

private slots:
    void realChecksGetTheirAnswers_data() {
        QTest::addColumn<QString>("findings");
        QTest::addColumn<QString>("detail");
        const auto row = [](const char* file, const char* findings, const char* detail) {
            QTest::newRow(file) << findings << detail;
        };
        row("nvidia-smi-query.535.161.08.out.0.valid", "n1 gpu_slowdown failing\n",
            "HW Power Brake Slowdown is active");
        row("nvidia-smi-query.535.129.03.out.0.valid.a10", "n1 gpu_memory failing\n",
            "4 rows were remapped for uncorrectable errors; a remap is pending");
        row("nvidia-smi-query.535.183.01.out.0.invalid", "n1 gpu_fault incomplete\n",
            "announces 8 GPUs and ends inside number 1");
        row("nvidia-smi-query.535.154.05.out.3.valid", "", "");
        row("nvidia-smi-query.560.35.03.out.0.valid", "", "");
        row("ibstat.47.0.h100.all.active.0", "", "");
        row("ibstat.47.0.h100.some.down.0", "", "");
        row("ibstat.47.0.h100.some.down.1", "n1 infiniband failing\n",
            "6 of 8 fabric ports remain at 400 Gb/s");
        row("ibstat.39.0.a100.failed.ibpanic.exit-255.0", "n1 infiniband failing\n", "mlx5_8");
        row("gpu_burn.log", "", "");
        row("lambda.txt", "", "");
        row("log.log", "n1 scratch_full failing\n", "a snap is a read-only image");
    }

    NEEDS_REAL_FILES void realChecksGetTheirAnswers() {
        QFETCH(const QString, findings);
        QFETCH(const QString, detail);
        const auto result = health(realFile("node-checks") / QTest::currentDataTag(), {"--host", "n1"});
        QVERIFY(!result["checks"].items().empty());
        COMPARE_TEXT(findingsIn(result), findings.toStdString());
        for (const auto& finding : result["findings"].items()) {
            VERIFY_CONTAINS(finding["detail"].text(), detail.toStdString());
        }
    }

    NEEDS_REAL_FILES void gpuBurnGivesItsLastRates() {
        for (const auto& [file, low, high] :
             {std::tuple("gpu_burn.log", 16'890, 17'093), {"lambda.txt", 11'221, 11'396}}) {
            const auto result = health(realFile("node-checks") / file);
            std::set<double> rates;
            for (const auto& check : result["checks"].items()) {
                if (check["tool"].text() == "gpu-burn") {
                    rates.insert(check["value"].number().value());
                }
            }
            VERIFY_NEAR(*rates.begin(), low, 0);
            VERIFY_NEAR(*rates.rbegin(), high, 0);
        }
    }

    void aGpuThatDidNoWorkWasNotTested() {
        COMPARE_TEXT(
            findingsIn(ofText(
                "100.0%  proc'd: 22 (7150 Gflop/s) - 0 (0 Gflop/s)   errors: 0 - 0   temps: 38 C - 36 C\n"
                "Tested 2 GPUs:\n\tGPU 0: OK\n\tGPU 1: OK\n")),
            "n1 gpu_fault incomplete\n");
    }

    void dcgmIsReadInBothVersions() {
        const std::string head = "+---------------------------+-----------------------+\n"
                                 "| Diagnostic                | Result                |\n"
                                 "+===========================+=======================+\n";
        const std::string foot = "+---------------------------+-----------------------+\n";
        const Files reports{
            {head +
                 "| PCIe                      | Pass - All            |\n"
                 "| GPU Memory                | Pass - GPUs: 0, 1     |\n"
                 "|                           | Fail - GPU: 2         |\n" +
                 foot,
             "GPU 2"},
            {head +
                 "| memory                    | Fail                  |\n"
                 "|                           | GPU0: Pass            |\n"
                 "|                           | GPU1: Fail            |\n" +
                 foot,
             "GPU 1"},
            {R"({"DCGM GPU Diagnostic": {"test_categories": [{"tests": [{"name": "GPU Memory", "results": [{"gpu_ids": "3", "status": "Fail"}]}]}]}})",
             "GPU 3"},
            {R"({"DCGM Diagnostic": {"test_categories": [{"tests": [{"name": "memory", "results": [], "test_summary": {"status": "Fail"}}]}]}})",
             ""}};
        for (const auto& [text, part] : reports) {
            const auto result = ofText(text);
            COMPARE_TEXT(findingsIn(result), "n1 gpu_memory failing\n");
            COMPARE_TEXT(entryOf(result["checks"], "outcome", "failed")["part"].text(), part);
        }
    }

    void aLaterPassClearsAFailureAndPdshNamesTheNodes() {
        const Scratch scratch;
        const auto failure = [](const char* node) {
            return fmt::format(
                "{}: ERROR:  nhc:  Health check failed:  check_fs_mount:  /lustre not mounted\n", node);
        };
        COMPARE_TEXT(findingsIn(health(
                         scratch.put("nhc.txt", failure("a1") + failure("a2") +
                                                    "a1: Node Health Check completed successfully (1s).\n"))),
                     "a2 parallel_fs failing\na1 parallel_fs cleared\n");
    }

    void aBurstIsOneFindingAndAnApplicationsFaultIsNone() {
        std::string log;
        for (int second = 10; second < 60; ++second) {
            log += fmt::format("2026-03-02T10:00:{0}Z n1 kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU "
                               "has fallen off the bus.\n"
                               "2026-03-02T10:00:{0}Z n2 kernel: NVRM: Xid (PCI:0000:3b:00): 13, pid=1, "
                               "Graphics Exception\n",
                               second);
        }
        const Scratch scratch;
        const auto result = health(scratch.put("messages", log));
        QCOMPARE(result["findings"].items().size(), 1U);
        const auto& finding = result["findings"].items()[0];
        COMPARE_TEXT(finding["node"].text() + " " + finding["illness"].text() + " " + finding["count"].text(),
                     "n1 gpu_fault 50");
    }

    NEEDS_REAL_FILES void aRealBootAndRealApplicationFaultsAreNoFindings() {
        for (const auto* file : {"dmesg_decode_iso_boot.log", "dmesg_decode_iso_xid.log"}) {
            COMPARE_TEXT(findingsIn(health(realFile("logs") / file)), "");
        }
    }

    NEEDS_REAL_FILES void oneUsersFailuresInARealLogAreNoBlackHole() {
        const std::string file = realFile("jobs/xdmod_sacct_phillips.log.gz");
        const auto run = runProgram({"blackholes", file, "--fail-on", "warning"});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.out, "cpn-f13-42-02 has the most failed jobs, 1,703");
        VERIFY_CONTAINS(runProgram({"blackholes", realFile("jobs/gcm_sacct_midnight.txt")}).err,
                        "no NodeList");
    }

    void plantedBlackHolesAreFoundAndNamed() {
        const auto run = runCommand("python3", {"-B", sourceFolder() / "tests/support/score_blackholes.py",
                                                programPath(), "--seeds", "1-2"});
        QVERIFY2(run.json()["seeds_right"].number() == 2 && run.json()["found"].number() >= 4,
                 (run.out + run.err).c_str());
    }

    void theVerbsGateAndReplay() {
        const Scratch scratch;
        const std::string file = scratch.put("sacct.txt", JobHistory().kill("n3", 20).text());
        QCOMPARE(runProgram({"blackholes", file, "--fail-on", "ghr"}).status, 1);
        VERIFY_CONTAINS(runProgram({"health", "replay", file, "--failures", "4"}).out,
                        "saved 16 of the 20 jobs");
        QCOMPARE(runProgram({"health", "replay", file, "--window", "soon"}).status, 2);
    }
};

FAULTLINE_TEST(HealthAnswersTest)

} // namespace faultline::testing

#include "health_answers_test.moc"
