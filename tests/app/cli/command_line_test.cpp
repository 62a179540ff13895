#include "core/base/text.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void importKeepsItsSettingsAndOtherVerbsChangeNothing() {
        const Scratch scratch;
        const std::string file = scratch / "a case.faultline";
        const std::string gemm = scratch.put("gémm.out", gemmTable({1850, 1851, 1700}));
        const auto first = runProgram({"import", file, gemm, "--sku", "gb300", "--format", "json"})
                               .json()["sources"]
                               .items()
                               .at(0);
        COMPARE_TEXT(fmt::format("{} {} {} {}", first["path"].text(), first["format"].text(),
                                 first["status"].text(), first["records"].text()),
                     gemm + " gemm ok 12");
        const auto again = runProgram({"import", file, gemm, "--format", "json"});
        QCOMPARE(again.status, 0);
        COMPARE_TEXT(again.json()["sources"].items().at(0)["status"].text(), "duplicate");

        const auto before = readFile(file);
        COMPARE_TEXT(runProgram({"outliers", file, "--format", "json"})
                         .json()["tests"]
                         .items()
                         .at(0)["rows"]
                         .items()
                         .at(0)["category"]
                         .text(),
                     "ghr");
        QCOMPARE(runProgram({"outliers", file, "--sku", "h100", "--set", "outliers.z=-3"}).status, 0);
        QCOMPARE(runProgram({"report", file, "-o", scratch / "r.json"}).status, 0);
        QVERIFY(readFile(file) == before);
    }

    void failOnMakesAGate() {
        const auto status = [](double value, const char* level) {
            return runProgram({"outliers", "-", "--sku", "gb300", "--fail-on", level}, gemmTable({value}))
                .status;
        };
        QCOMPARE(status(1850, "warning"), 0);
        QCOMPARE(status(1750, "warning"), 1);
        QCOMPARE(status(1750, "ghr"), 0);
        QCOMPARE(status(1700, "ghr"), 1);
        QCOMPARE(status(1700, "warning"), 1);
    }

    void aSavedProfileJudgesOtherFiles() {
        const Scratch scratch;
        QCOMPARE(runProgram(
                     {"settings", "--sku", "gb300", "--set", "test.gemm.ghr=1840", "-o", scratch / "p.toml"})
                     .status,
                 0);
        const auto run = runProgram({"outliers", "-", "--profile", scratch / "p.toml", "--format", "csv"},
                                    gemmTable({1830}));
        QVERIFY(run.out.starts_with("test,unit,subject,category,value,"));
        VERIFY_CONTAINS(run.out, "\ngemm,TFlops,n1,ghr,1830,");
    }

    void aBaselineCanBeMadeFromAFleet() {
        const Scratch scratch;
        QCOMPARE(runProgram({"baselines", "-", "--make", "lab", "-o", scratch / "b.toml"},
                            gemmTable({990, 1000, 1010}))
                     .status,
                 0);
        const auto run = runProgram(
            {"outliers", "-", "--baselines", scratch / "b.toml", "--sku", "lab", "--format", "json"},
            gemmTable({1000}));
        VERIFY_NEAR(run.json()["tests"].items().at(0)["thresholds"]["ghr"], 930, 0);
    }

    void mistakesExitWith2AndNameTheirCause() {
        const Scratch scratch;
        scratch.put("empty.csv", "");
        scratch.put("words.csv", "node,state\nn1,up\n");
        scratch.put("fake.faultline", "node,score\nn1,1\n");
        scratch.put("g.csv", gemmTable({1850}));
        for (const auto& [line, cause] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"outliers empty.csv", "empty.csv: the file is empty"},
                 {"outliers words.csv", "words.csv:1: no column holds numbers"},
                 {"outliers fake.faultline", "fake.faultline: not a Faultline case"},
                 {"outliers absent.csv", "absent.csv: no such file"},
                 {"outliers g.csv --sku a100", "no baseline called 'a100'"},
                 {"outliers g.csv --method best", "--method must be one of"},
                 {"outliers g.csv --as yaml", "no format called 'yaml'"},
                 {"outliers g.csv --since soon", "--since 'soon'"},
                 {"outliers g.csv --nodes other", "no benchmark results in the selection"},
                 {"outliers g.csv --colour", "--colour"},
                 {"outlier g.csv", "no such verb"},
                 {"import g.csv words.csv", "g.csv: not a Faultline case"},
                 {"import new.faultline empty.csv", "empty.csv: the file is empty"},
                 {"report g.csv -o r.docx", "must end in"},
                 {"report g.csv -o g.csv", "also an input"},
                 {"report g.csv -o absent/r.csv", "absent/r.csv: cannot be written"},
                 {"g.csv", "no display"}}) {
            const auto arguments = words(line);
            const auto run = runProgram({arguments.begin(), arguments.end()}, "", scratch.path());
            VERIFY_CONTAINS(run.err, cause);
            QCOMPARE(run.status, 2);
        }
        QVERIFY(!std::filesystem::exists(scratch / "new.faultline"));
    }

    void withNoDisplayTheDemoWritesItsReport() {
        const Scratch scratch;
        const auto run = runProgram({"demo"}, "", scratch.path());
        VERIFY_CONTAINS(run.out, (scratch / "faultline-demo.html").string());
        const auto html = readFile(scratch / "faultline-demo.html");
        VERIFY_CONTAINS(html, "Simulated data");
        // How every PNG starts, in base64.
        VERIFY_CONTAINS(html, "base64,iVBORw0KGgo");
    }

    void theDemosFilesTellItsStory() {
        const Scratch scratch;
        QCOMPARE(runProgram({"demo", "-o", scratch / "d", "--seed", "3"}).status, 0);
        const auto result =
            runProgram({"outliers", scratch / "d", "--sku", "gb300", "--format", "json"}).json();
        COMPARE_TEXT(result["simulated"].text(), "true");
        const auto category = [&](const char* test, const char* subject) {
            return rowOf(entryOf(result["tests"], "id", test), subject)["category"].text();
        };
        COMPARE_TEXT(category("gemm", "gb047") + category("gemm", "gb131") + category("thermal", "gb152") +
                         category("nccl", "rack4"),
                     "ghrghrghrghr");
        VERIFY_CONTAINS(entryOf(result["tests"], "id", "gemm")["remarks"].text(), "low together: rack9.");
    }
};

FAULTLINE_TEST(CommandLineTest)

} // namespace faultline::testing

#include "command_line_test.moc"
