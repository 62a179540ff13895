#include "core/base/text.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

/// Each form is read back by another program than the one that wrote it.
class ReportFormsTest : public QObject {
    Q_OBJECT

    /// A line for each cell: its type, and its value.
    static std::string cellsOf(const std::filesystem::path& workbook) {
        const auto run =
            runCommand("/usr/bin/python3", {"-X", "utf8", "-c",
                                            "import openpyxl, sys\n"
                                            "for sheet in openpyxl.load_workbook(sys.argv[1]):\n"
                                            "    print('sheet', sheet.title)\n"
                                            "    for cell in (cell for row in sheet for cell in row if "
                                            "cell.value is not None): print(cell.data_type, cell.value)",
                                            workbook});
        return run.out + run.err;
    }

    static std::string textOf(const std::filesystem::path& report) {
        if (report.extension() == ".pdf") {
            return runCommand("pdftotext", {report, "-"}).out;
        }
        return report.extension() == ".xlsx" ? cellsOf(report) : readFile(report);
    }

    static std::filesystem::path oddNames(const Scratch& scratch) {
        return scratch
            .put(
                "2026-03-01/g.csv",
                "hostname,gpu0_gflops\n<b>x</b>,1000000\n=1+1,1000000\na;b,1000000\n$(touch${IFS}x),1000000\n"
                "n1,1850000\nn2,1851000\nn3,1852000\n")
            .parent_path();
    }

private slots:
    void oddNamesStayTextInEveryForm() {
        const Scratch scratch;
        const auto written = [&](const char* name) {
            runProgram({"report", oddNames(scratch), "--sku", "gb300", "-o", scratch / name});
            return textOf(scratch / name);
        };
        const auto cells = written("r.xlsx");
        for (const auto* cell :
             {"\ns =1+1\n", "\ns <b>x</b>\n", "\ns a;b\n", "\nn 1851\n", "sheet Verdicts\n"}) {
            VERIFY_CONTAINS(cells, cell);
        }
        QVERIFY(!contains(cells, "\nf "));
        const auto markdown = written("r.md");
        VERIFY_CONTAINS(markdown, "| &lt;b&gt;x&lt;/b&gt; | Drain |");
        VERIFY_CONTAINS(markdown, "| \\=1+1 | Drain |");
        QVERIFY(!contains(written("r.html"), "<b>x"));
        VERIFY_CONTAINS(written("r.pdf"), "Drain <b>x</b>:");
        VERIFY_CONTAINS(written("r.csv"), "'=1+1");
    }

    void oddNamesStayOneWordInEveryCommand() {
        const Scratch scratch;
        const auto actions =
            runProgram({"actions", oddNames(scratch), "--sku", "gb300", "--format", "json"}).json();
        std::string script = "scontrol() { echo \"$2\"; }\nsbatch() { echo \"$4\"; }\n";
        for (const auto* step : {"drain", "after_repair"}) {
            std::ranges::for_each(actions[step].items(),
                                  [&](const Value& each) { script += each["command"].text() + "\n"; });
        }
        const auto run = runCommand("sh", {}, script, scratch.path());
        COMPARE_TEXT(run.out + run.err,
                     "NodeName=$(touch${IFS}x)\nNodeName==1+1\nNodeName=a;b\n$(touch${IFS}x),=1+1,a;b\n");
        QVERIFY(!exists(scratch / "x"));
        VERIFY_CONTAINS(script, "# <b>x</b>: drain it by hand");
    }

    void pseudonymsLeaveNoNameInAnyForm() {
        const Scratch scratch;
        const std::string file = scratch / "c.faultline";
        runProgram({"demo", "-o", scratch / "demo"});
        runProgram({"import", file, scratch / "demo", "--sku", "gb300"});
        runProgram({"note", file, "user4 saw gb[047-048] and GB170.cluster fail", "--nodes", "gb047"});
        for (const auto* name : {"r.html", "r.pdf", "r.md", "r.xlsx", "r.json"}) {
            QCOMPARE(runProgram({"report", file, "-o", scratch / name, "--key", scratch / "key.csv"}).status,
                     0);
            auto text =
                QString::fromStdString(textOf(scratch / name)).remove(QRegularExpression("base64,[^\"]*"));
            VERIFY_CONTAINS(text.toStdString(), "host047");
            const auto leak = QRegularExpression(".{0,40}(gb[012[]\\d\\d|oss1|user\\d|team\\d).{0,40}",
                                                 QRegularExpression::CaseInsensitiveOption)
                                  .match(text);
            QVERIFY2(!leak.hasMatch(), qPrintable(name + (": " + leak.captured())));
        }
        VERIFY_CONTAINS(readFile(scratch / "key.csv"), "host047,gb047\n");
    }

    void aPdfHasPagesAndVectorPlots() {
        const Scratch scratch;
        QCOMPARE(runProgram({"demo", "--report", scratch / "r.pdf"}).status, 0);
        const auto text = textOf(scratch / "r.pdf");
        for (const auto* part : {"must be drained", "Page 5 of ", "Verdicts, racks by nodes",
                                 "scontrol update NodeName=gb047"}) {
            VERIFY_CONTAINS(text, part);
        }
        QVERIFY(text.find("Summary") < text.find("Why each node is drained") &&
                text.find("NCCL diagnosis") < text.find("Settings and inputs"));
    }

    void theBuildWithoutQtWritesEveryFormWithoutPlots() {
        const Scratch scratch;
        for (const auto* name : {"r.html", "r.pdf", "r.md", "r.xlsx"}) {
            QCOMPARE(runCommand(programPath() + "_headless",
                                {"report", oddNames(scratch), "--sku", "gb300", "-o", scratch / name})
                         .status,
                     0);
            VERIFY_CONTAINS(textOf(scratch / name), "Of 7 nodes, 4 must be drained");
        }
        QVERIFY(!contains(readFile(scratch / "r.html"), "<img"));
    }

    void aWorkbookIsWholeOrIsNotWritten() {
        const Scratch scratch;
        std::string table = "hostname,gpu0_gflops\n";
        for (int node = 0; node < 2'000; ++node) {
            table += fmt::format("n{},1850000\n", node);
        }
        scratch.put("g.csv", table);
        // The limit, of 100 KiB, has room for the workbook but not for a sheet's text before it is packed.
        const auto run = runCommand(
            "sh",
            {"-c", "trap '' XFSZ; ulimit -f 200; TMPDIR=. \"$0\" report g.csv --sku gb300 -o r.xlsx",
             programPath()},
            {}, scratch.path());
        VERIFY_CONTAINS(run.err, "no room for the workbook's temporary files");
        COMPARE_TEXT(runCommand("ls", {"-A", scratch.path()}).out, "g.csv\n");
    }

    void anUnknownSectionIsRefusedBeforeAnythingIsWritten() {
        const Scratch scratch;
        const auto run = runProgram(
            {"report", oddNames(scratch), "-o", scratch.put("r.pdf", "earlier"), "--sections", "sumary"});
        VERIFY_CONTAINS(run.err, "no section 'sumary': choose from summary,");
        COMPARE_TEXT(readFile(scratch / "r.pdf"), "earlier");
    }
};

FAULTLINE_TEST(ReportFormsTest)

} // namespace faultline::testing

#include "report_forms_test.moc"
