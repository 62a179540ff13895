#include "core/base/text.h"
#include "tests/support/fault_samples.h"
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

    static std::string pagesOf(const std::filesystem::path& pdf, int first, int last) {
        return runCommand("pdftotext",
                          {"-layout", "-f", std::to_string(first), "-l", std::to_string(last), pdf, "-"})
            .out;
    }

    /// Each bookmark's title and page, in order, as qpdf's own program reads them.
    static std::vector<std::pair<std::string, int>> bookmarksOf(const std::filesystem::path& pdf) {
        std::vector<std::pair<std::string, int>> all;
        const std::function<void(const Value&)> add = [&](const Value& items) {
            for (const auto& item : items.items()) {
                all.emplace_back(item["title"].text(),
                                 static_cast<int>(item["destpageposfrom1"].number().value()));
                add(item["kids"]);
            }
        };
        add(runCommand("qpdf", {"--json", "--json-key=outlines", pdf}).json()["outlines"]);
        return all;
    }

    /// gpu-a7 has lost a GPU. Its lines and notes name gpu-a70, gpu-b2 and store1, which have faults too.
    static std::string caseWithNeighbours(const Scratch& scratch) {
        const std::string file = scratch / "acme.faultline";
        scratch.put("in/2026-03-01/g.csv",
                    "hostname,gpu0_gflops\ngpu-a7,1480000\ngpu-a70,1234500\ngpu-b1,1850000\n"
                    "gpu-b2,1850000\ngpu-b3,1850000\n");
        scratch.put("in/2026-03-01/gpu-a7/q.txt", gpuListing({"5550001"}));
        scratch.put("in/2026-03-01/gpu-a70/q.txt", gpuListing({"7770001"}));
        scratch.put(
            "in/from-store1/messages",
            "2026-03-01T01:00:00Z gpu-a7 kernel: Linux version 6.8.0-77-generic (a@b) #1 SMP\n"
            "2026-03-02T01:00:00Z gpu-a7 kernel: NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus, "
            "with GPU-A70 and gpu-b[1-2].\n"
            "2026-03-02T02:00:00Z store1 kernel: Kernel panic - not syncing: private matter\n");
        runProgram({"import", file, scratch / "in", "--sku", "gb300"});
        runProgram({"note", file, "reseated twice, unlike gpu-b2", "--nodes", "gpu-a7"});
        runProgram({"note", file, "shared gossip", "--nodes", "gpu-a7,gpu-a70"});
        runProgram({"note", file, "general gossip"});
        return file;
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

    void theContentsAndTheBookmarksLeadToEachSectionsPage_data() {
        QTest::addColumn<QString>("ending");
        QTest::newRow("with Qt") << "";
        QTest::newRow("without Qt") << "_headless";
    }
    void theContentsAndTheBookmarksLeadToEachSectionsPage() {
        QFETCH(QString, ending);
        const Scratch scratch;
        const auto pdf = scratch / "r.pdf";
        QCOMPARE(runCommand(programPath() + ending.toStdString(), {"demo", "--report", pdf}).status, 0);
        QCOMPARE(runCommand("qpdf", {"--check", pdf}).status, 0);
        const auto bookmarks = bookmarksOf(pdf);
        const auto contents =
            std::ranges::find(bookmarks, "The evidence", [](const auto& each) { return each.first; });
        QVERIFY(bookmarks.end() - contents > 15 && bookmarks[0].first == "Summary" && contents->second <= 3);
        const auto listed = QString::fromStdString(pagesOf(pdf, contents->second, contents->second));
        for (const auto& [title, page] : std::span(contents + 1, bookmarks.end())) {
            const auto name = QRegularExpression::escape(QString::fromStdString(title));
            const auto has = [](const QString& text, const QString& line) {
                return text.contains(QRegularExpression("(?m)^[ \f]*" + line + "$"));
            };
            QVERIFY2(has(listed, name + "[ .]+" + QString::number(page)), title.c_str());
            QVERIFY2(has(QString::fromStdString(pagesOf(pdf, page, page)), "(== )?" + name + "( ==)?"),
                     title.c_str());
            QVERIFY2(!QString::fromStdString(title).contains(QRegularExpression("[0-9a-f]{6}")),
                     title.c_str());
        }
        QVERIFY(QString::fromLatin1(readFile(pdf).c_str(), static_cast<qsizetype>(file_size(pdf)))
                    .count("/Link") >= bookmarks.end() - contents - 1);
    }

    void everyLinkOfTheHtmlHasItsAnchor() {
        const Scratch scratch;
        runProgram({"report", oddNames(scratch), "--sku", "gb300", "-o", scratch / "r.html"});
        const auto html = QString::fromStdString(readFile(scratch / "r.html"));
        int links = 0;
        for (const auto& link : QRegularExpression("<li><a href=\"#(\\w+)\">([^<]*)").globalMatch(html)) {
            QVERIFY(
                html.contains("<section id=\"" + link.captured(1) + "\"><h2>" + link.captured(2) + "</h2>"));
            ++links;
        }
        QVERIFY(links > 5 && html.indexOf("Decisions") < html.indexOf("<li><a"));
    }

    void theSummaryStaysTwoPagesWithManyLongNamesAndNotes() {
        const Scratch scratch;
        const std::string file = scratch / "c.faultline";
        const auto name = [](int node) {
            return fmt::format("accelerator-pool-west-europe-zone3-{}-{}x", node % 7, node);
        };
        constexpr std::array codes = {48, 62, 64, 74, 79, 92, 95, 119, 120, 123, 140, 143, 149, 154};
        std::string log;
        for (int node = 0; node < 2000; ++node) {
            log += xidLine(1 + (node / 200.0), name(node), codes.at(node % codes.size()));
        }
        runProgram({"import", file, scratch.put("messages", log)});
        for (int note = 1; note <= 12; ++note) {
            runProgram({"note", file,
                        replaceAll(std::string(150, '.'), ".", "words\n") + fmt::format("ending{}.", note),
                        "--nodes", name(note)});
        }
        const std::string title(400, 'W');
        QCOMPARE(
            runProgram({"report", file, "-o", scratch / "short.pdf", "--form", "short", "--title", title})
                .status,
            0);
        const auto brief = textOf(scratch / "short.pdf");
        for (const auto* part :
             {"Page 2 of 2", "Decisions", "The engineer's notes", "more: see the full report"}) {
            VERIFY_CONTAINS(brief, part);
        }
        runProgram({"report", file, "-o", scratch / "r.pdf", "--sections", "summary,notes"});
        VERIFY_CONTAINS(pagesOf(scratch / "r.pdf", 3, 3), "The evidence");
        VERIFY_CONTAINS(textOf(scratch / "r.pdf"), "ending12.");
    }

    void aSearchOfThePdfFindsNamesWithHyphensAndDigits() {
        const Scratch scratch;
        runProgram({"report", scratch.put("g.csv", "hostname,gpu0_gflops\nc196-91,1000000\nC7-A:2,1850000\n"),
                    "--sku", "gb300", "--form", "short", "-o", scratch / "r.pdf"});
        VERIFY_CONTAINS(textOf(scratch / "r.pdf"), "c196-91");
    }

    void theVendorsFormTellsAllOfOneNodeAndNothingOfOthers() {
        const Scratch scratch;
        const auto file = caseWithNeighbours(scratch);
        for (const std::string name : {"r.html", "r.pdf", "r.md", "r.xlsx", "r.json", "r.csv"}) {
            QCOMPARE(
                runProgram({"report", file, "--form", "vendor", "--nodes", "gpu-a7", "-o", scratch / name})
                    .status,
                0);
            const auto text =
                QString::fromStdString(textOf(scratch / name)).remove(QRegularExpression("base64,[^\"]*"));
            const auto leak =
                QRegularExpression("(?i).{0,40}(gpu-a70|gpu-b|store1|7770001|1,?234\\.5|gossip|private|acme)")
                    .match(text);
            QVERIFY2(!leak.hasMatch(), (name + ": " + leak.captured().toStdString()).c_str());
            VERIFY_CONTAINS(text.toStdString(), "gpu-a7");
            for (const auto* part :
                 {"5550001", "6.8.0-77-generic", "reseated twice", "fallen off the bus", "1850|1,850"}) {
                QVERIFY2(name == "r.csv" || text.contains(QRegularExpression(part)),
                         (name + " lacks " + part).c_str());
            }
        }
        QVERIFY(QString::fromStdString(readFile(scratch / "r.json"))
                    .contains(QRegularExpression("\"seen\": ?\"\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z\"")));
        // 1,480 is 20% under the median of all five, though only one node was named.
        VERIFY_CONTAINS(readFile(scratch / "r.md"), "| 1,480.0 TFlops | 1,850.0 TFlops | -20.0 | 5 |");
        runProgram({"report", file, "--form", "vendor", "--nodes", "gpu-a7", "--pseudonyms", "-o",
                    scratch / "p.md"});
        const auto hidden = readFile(scratch / "p.md");
        QVERIFY(contains(hidden, "5550001") && contains(hidden, "**host1** is to be") &&
                !contains(hidden, "gpu-a"));
    }

    void theVendorsFormQuotesAllOfARecordOfIndentedJsonAndNoMore() {
        const Scratch scratch;
        const auto record = [](const char* node, const char* cause) {
            return fmt::format("{{\n \"node\": \"{}\",\n \"start\": \"2026-03-01T01:00:00Z\",\n"
                               " \"end\": \"2026-03-01T02:00:00Z\",\n \"cause\": \"{}\"\n}}",
                               node, cause);
        };
        runProgram(
            {"report",
             scratch.put("f.json", "[\n" + record("n1", "fan") + ",\n" + record("n2", "disk") + "\n]\n"),
             "--form", "vendor", "--nodes", "n1", "-o", scratch / "r.md"});
        const auto text = readFile(scratch / "r.md");
        VERIFY_CONTAINS(text, "02:00:00Z\", \"cause\": \"fan\" },\n");
        QVERIFY(!contains(text, "disk"));
    }

    void aFormThatCannotBeMadeIsRefused() {
        const Scratch scratch;
        const auto refusal = [&](std::vector<std::string> arguments, const char* name = "r.md") {
            arguments.insert(arguments.begin(), {"report", oddNames(scratch), "-o", scratch / name});
            return runProgram(arguments).err + (exists(scratch / name) ? "" : " (no file)");
        };
        VERIFY_CONTAINS(refusal({"--form", "vendor"}), "name it with --nodes NAME\n (no file)");
        VERIFY_CONTAINS(refusal({"--form", "vendor", "--nodes", "n[1-2]"}), "is about one node");
        VERIFY_CONTAINS(refusal({"--form", "vendor", "--nodes", "n9"}), "n9");
        VERIFY_CONTAINS(refusal({"--form", "short", "--sections", "logs"}), "only the full form");
        VERIFY_CONTAINS(refusal({"--form", "short"}, "r.csv"), "the short form leaves out");
        QVERIFY(!exists(scratch / "r.md"));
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
