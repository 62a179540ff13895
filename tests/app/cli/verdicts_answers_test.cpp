#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/support/fault_samples.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

class VerdictsAnswersTest : public QObject {
    Q_OBJECT

    static std::set<std::string> nodesWith(const Value& result, std::string_view action) {
        std::set<std::string> nodes;
        for (const auto& node : result["nodes"].items()) {
            if (node["action"].text() == action) {
                nodes.insert(node["node"].text());
            }
        }
        return nodes;
    }

private slots:
    void theSimulatedAcceptanceTestGetsItsVerdicts_data() {
        QTest::addColumn<QString>("seed");
        for (const auto* seed : {"1", "2", "3"}) {
            QTest::newRow(seed) << seed;
        }
    }

    void theSimulatedAcceptanceTestGetsItsVerdicts() {
        const Scratch scratch;
        QCOMPARE(runCommand("python3",
                            {simulator("make_results.py"), scratch.path(), "--seed", QTest::currentDataTag()})
                     .status,
                 0);
        const auto truth = parseJson(readFile(scratch / "truth.json"));
        const auto run = runProgram(
            {"verdicts", scratch / "bundle", "--sku", "gb300", "--format", "json", "--fail-on", "ghr"});
        QCOMPARE(run.status, 1);
        const auto result = run.json();
        QCOMPARE(nodesWith(result, "drain"),
                 std::set({truth["gemm_ghr"].text(), truth["missing_gpu"].text(), truth["thermal"].text(),
                           truth["nccl_bad_node"].text()}));
        const auto& link = truth["nccl_bad_link"].items();
        QCOMPARE(nodesWith(result, "retest"),
                 std::set({truth["gemm_warning"].text(), truth["gemm_drifting"].text(), link[0].text(),
                           link[1].text()}));
        QCOMPARE(nodesWith(result, "not_tested"), std::set({truth["not_tested"].text()}));
        for (const auto& node : result["nodes"].items()) {
            const bool charged = node["action"].text() != "healthy" && node["action"].text() != "not_tested";
            QCOMPARE(!node["evidence"].items().empty() && !node["remedy"].isNull(), charged);
            for (const auto& evidence : node["evidence"].items()) {
                const auto text = readFile(evidence["source"].text());
                COMPARE_TEXT(
                    split(text, '\n').at(static_cast<std::size_t>(evidence["line"].number().value()) - 1),
                    evidence["text"].text());
            }
        }
        // Asking about one node changes nothing of its verdict.
        VERIFY_CONTAINS(runProgram({"verdicts", scratch / "bundle", "--sku", "gb300", "--nodes",
                                    truth["gemm_drifting"].text()})
                            .out,
                        ": Retest ==");
    }

    NEEDS_REAL_FILES void realLogsGetTheirOwnersAnswers() {
        const auto of = [](const char* log) {
            return runProgram({"verdicts", realFile("logs") / log, "--format", "json"}).json();
        };
        const auto cray = of("cray_console.tar.xz");
        QCOMPARE(nodesWith(cray, "retest"),
                 std::set<std::string>({"c3-0c1s6n2", "c4-3c1s7n3", "c5-1c0s13n3", "c8-0c2s8n3"}));
        QVERIFY(nodesWith(cray, "drain").empty());
        QVERIFY(nodesWith(cray, "healthy").contains("c0-1c1s1n1") &&
                nodesWith(cray, "healthy").contains("c4-0c1s1n1"));
        VERIFY_CONTAINS(entryOf(cray["nodes"], "node", "c11-0c1s7n1")["summary"].text(),
                        "Kernel panic (2016-01-25 14:45:23 UTC). Closed by");

        const auto thunderbird = of("thunderbird_68min.log.xz");
        QCOMPARE(nodesWith(thunderbird, "drain"), std::set<std::string>({"dn30"}));
        QVERIFY(nodesWith(thunderbird, "retest").empty() &&
                nodesWith(thunderbird, "monitor").contains("bn575"));

        const auto host = of("linux_264days.log.xz")["nodes"].items().at(0);
        COMPARE_TEXT(host["action"].text(), "healthy");
        QCOMPARE(host["history"].items().size(), 3U);
        VERIFY_CONTAINS(host["summary"].text(), "It was out 4 times for planned work");
    }

    void thePrintedCommandsWriteFilesThatReturnNodesToService_data() {
        QTest::addColumn<std::string>("name");
        QTest::addColumn<std::string>("evidence");
        const auto ofFirst = [](const std::string& text) { return asPdshPrints("n1", text); };
        QTest::newRow("GEMM") << std::string("gpu_test.7.out") << gemmFleet({{1, 1600}});
        QTest::newRow("thermal") << std::string("t") << std::string("THERMAL TEST FAILED on n1\n");
        QTest::newRow("an Xid") << std::string("messages") << xidLine(1, "n1", 79);
        QTest::newRow("dcgmi") << std::string("d") << ofFirst(dcgmTable({"pcie|Fail"}));
        QTest::newRow("a listing") << std::string("q")
                                   << ofFirst(gpuListing({"1", "2", "3", "4"},
                                                         "    Remapped Rows\n        Pending : Yes\n"));
        QTest::newRow("a port") << std::string("i") << ofFirst(portListing("uuud"));
        QTest::newRow("NHC") << std::string("h")
                             << ofFirst(
                                    "ERROR:  nhc:  Health check failed:  check_fs_mount:  /home not mounted");
        QTest::newRow("a read-only root")
            << std::string("messages")
            << kernelLine(1, "n1", "EXT4-fs (sda1): Remounting filesystem read-only");
        QTest::newRow("NCCL") << std::string("runs")
                              << NcclSample{"n[1-2]", 450}.text() + NcclSample{"n[1,3]", 450}.text() +
                                     NcclSample{"n[2-3]"}.text();
    }

    void thePrintedCommandsWriteFilesThatReturnNodesToService() {
        QFETCH(std::string, name);
        QFETCH(std::string, evidence);
        const Scratch scratch;
        const std::string file = scratch / "c.faultline";
        runProgram({"import", file, scratch.put(name, evidence), "--sku", "gb300"});
        const auto actions = runProgram({"actions", file, "--format", "json"}).json();
        COMPARE_TEXT(actions["drain"].items().at(0)["nodes"].text(), "n1");

        // A mended node, behind stand-ins for pdsh and sbatch.
        for (const auto& [tool, output] :
             Files{{"gpu_test", gemmTable({1851})},
                   {"thermal_test", "All 4 GPU thermal tests passed on n1\n"},
                   {"all_reduce_perf", NcclSample{"n[1-2]"}.text()},
                   {"dcgmi", asPdshPrints("n1", gpuListing({"1", "2", "3", "4"}) +
                                                    dcgmTable({"software|Pass", "pcie|Pass"}))},
                   {"ibstat", asPdshPrints("n1", portListing("uuuu"))},
                   {"nhc",
                    "n1: Node Health Check starting.\nn1: Node Health Check completed successfully (1s).\n"},
                   {"dry-run", "n1: pass  scratch\nn1: pass  clock\n"}}) {
            scratch.put("outputs/" + tool, output);
        }
        const auto script =
            R"(print() { for f in ../outputs/*; do case $1 in *"${f##*/}"*) cat "$f" ;; esac; done; }
            pdsh() { shift 2; print "$*"; }
            sbatch() { while [ "$1" != -o ]; do shift; done; out=$2; shift 2; print "$*" > "$out"; }
            mkdir retest && cd retest && )" +
            actions["after_repair"].items().at(0)["command"].text();
        QCOMPARE(runCommand("sh", {"-c", script}, {}, scratch.path()).status, 0);
        runProgram({"import", file, scratch / "retest"});
        const auto verdict =
            entryOf(runProgram({"verdicts", file, "--format", "json"}).json()["nodes"], "node", "n1");
        QVERIFY2(verdict["action"].text() == "monitor" || verdict["action"].text() == "healthy",
                 verdict["summary"].text().c_str());
    }

    void notesOverruleAndPinFromTheCommandLine() {
        const Scratch scratch;
        const std::string file = scratch / "c.faultline";
        runProgram({"import", file, scratch.put("g", gemmTable({1850, 1600, 1851})), "--sku", "gb300"});
        VERIFY_CONTAINS(runProgram({"note", file, "x", "--nodes", "n9"}).err, "no node called 'n9'");
        QCOMPARE(runProgram({"note", file, "swapped today", "--nodes", "n2", "--verdict", "monitor"}).status,
                 0);
        QCOMPARE(runProgram({"note", file, "the spread", "--pin", "Outliers"}).status, 0);
        QCOMPARE(nodesWith(runProgram({"verdicts", file, "--format", "json"}).json(), "monitor"),
                 std::set<std::string>({"n2"}));
        runProgram({"report", file, "-o", scratch / "r.html", "--sections", "verdicts,notes"});
        const auto html = readFile(scratch / "r.html");
        VERIFY_CONTAINS(html, "Overruled from drain: “swapped today”");
        VERIFY_CONTAINS(html.substr(html.find("<h2>Pinned: Outliers")), "<img");
        QVERIFY(!contains(html, "Thresholds used"));
        QCOMPARE(runProgram({"note", file, "--remove", "1"}).status, 0);
        QCOMPARE(nodesWith(runProgram({"verdicts", file, "--format", "json"}).json(), "drain"),
                 std::set<std::string>({"n2"}));
    }

    void twoInputsAreComparedAsBeforeAndAfter() {
        const Scratch scratch;
        const auto result =
            runProgram({"compare", scratch.put("a", gemmTable({1850, 1600})),
                        scratch.put("b", gemmTable({1850, 1851})), "--sku", "gb300", "--format", "json"})
                .json();
        COMPARE_TEXT(entryOf(result["nodes"], "node", "n2")["change"].text(), "repaired");
        VERIFY_CONTAINS(runProgram({"compare", scratch / "a"}).err, "no two rounds");
    }

    void theManualPageAndTheCompletionKnowEveryVerb() {
        const auto completion = [](const std::string& words) {
            return runCommand(
                       "bash",
                       {"-c",
                        fmt::format(". \"$1\"; COMP_WORDS=(faultline {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} "
                                    "- 1)); _faultline \"$2\"; echo \"${{COMPREPLY[@]}}\"",
                                    words),
                        "bash", sourceFolder() / "installers/share/completion.bash", programPath()})
                .out;
        };
        const auto manual = readFile(sourceFolder() / "installers/share/faultline.1");
        const auto verbs = completion("''");
        QVERIFY(words(verbs).size() > 20);
        for (const auto verb : words(verbs)) {
            VERIFY_CONTAINS(manual.substr(manual.find(".SH VERBS")), " " + std::string(verb));
        }
        COMPARE_TEXT(completion("report --pseu"), "--pseudonyms\n");
        COMPARE_TEXT(completion("verdicts --format j"), "json\n");
    }
};

FAULTLINE_TEST(VerdictsAnswersTest)

} // namespace faultline::testing

#include "verdicts_answers_test.moc"
