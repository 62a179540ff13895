#include "core/base/text.h"
#include "core/catalog/secrets.h"
#include "core/features/logs/bookmarks.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace faultline::testing {

/// Names are planted in a sample of every format, and looked for in every form of report.
class PseudonymousReportTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view plantedLine =
        " for user qlogin from 10.77.88.99 2001:db8:77::9 0c:42:a1:77:88:99 qgate.qcorp.org "
        "/scratch/qproject/qfile.py";
    /// Each is in the case. In lower case.
    static constexpr std::string_view planted =
        "qbrandt qboris qlogin qsudoer qdrainer qfluids qmesh qtrain 10.77.88 2001:db8 "
        "0c:42:a1:77 qgate qcorp qproject qfile qengineer qcustomer qincident qnoted";

    static std::string withPlantedNames(std::string text) {
        for (const auto& [from, to] : {std::pair{R"(\bana\b)", "qbrandt"},
                                       {R"(\bbo\b)", "qboris"},
                                       {R"(\bsci\b)", "qfluids"},
                                       {R"(\bmesh\b)", "qmesh"},
                                       {R"(\btrain\b)", "qtrain"},
                                       {R"(\[slurm@)", "[qdrainer@"},
                                       {R"(\b10\.0\.0\.)", "10.77.88."},
                                       {R"(cluster\.example)", "hpc.qcorp.org"}}) {
            RE2::GlobalReplace(&text, from, to);
        }
        // A line of its own would break a document, but any of its texts can hold one.
        const auto start = trim(text).substr(0, 2);
        if (start.starts_with('{') || start == "[\n" || start == "[{") {
            RE2::Replace(&text, "(\"(?:MESSAGE|Message|msg)\" ?: ?\"[^\"]*)",
                         "\\1" + std::string(plantedLine));
        } else if (!start.starts_with('<')) {
            text.append("#").append(plantedLine).append("\n");
        }
        return text;
    }

    /// Every line with a planted name is bookmarked, so that the report quotes it.
    static void makeCase(const Scratch& scratch, const std::filesystem::path& file) {
        const std::string folder = "home/qengineer/qcustomer outage/";
        const auto samples = sourceFolder() / "tests/samples";
        for (const auto& entry : std::filesystem::recursive_directory_iterator(samples)) {
            if (entry.is_regular_file()) {
                scratch.put(folder + relative(entry.path(), samples).string(),
                            withPlantedNames(readFile(entry.path())));
            }
        }
        scratch.put(folder + "auth.log",
                    "2026-03-02T10:00:11+00:00 gpu01 sudo:  qsudoer : TTY=pts/0 ; PWD=/tmp ; USER=root ; "
                    "COMMAND=/usr/bin/ipmitool -H 10.77.88.7 -U admin -P qpassword chassis status\n");
        scratch.put(folder + "qcustomer-gemm.csv",
                    "hostname,gpu0_gflops\nn1,1000000\nn2,1851000\nn3,1852000\n");

        Workbench workbench(file, Workbench::Access::create);
        Progress progress;
        workbench.import(std::array{scratch / folder}, {}, progress);
        const auto snapshot = workbench.ask({}, {}).snapshot;
        std::set<std::string> formats;
        for (const auto& source : snapshot->sources()) {
            for (LineNumber line = 1; source.usable() && line <= source.lines; ++line) {
                if (!plantedIn(snapshot->quote({source.id, line}).text).empty()) {
                    setBookmark(workbench.documents(), *snapshot, {source.id, line}, "");
                    formats.insert(source.format);
                }
            }
        }
        QVERIFY2(formats.size() >= 45, std::to_string(formats.size()).c_str());
    }

    static std::vector<std::string> plantedIn(std::string_view text) {
        const auto lowerCase = lower(text);
        std::vector<std::string> found;
        for (const auto name : words(planted)) {
            if (const auto at = lowerCase.find(name); at != std::string::npos) {
                found.emplace_back(text.substr(at - std::min<std::size_t>(at, 40), 90));
            }
        }
        return found;
    }

    /// With a PDF's metadata, and every part of a workbook.
    static std::string everythingIn(const std::filesystem::path& report) {
        if (report.extension() == ".pdf") {
            return runCommand("pdftotext", {"-raw", report, "-"}).out + runCommand("pdfinfo", {report}).out;
        }
        if (report.extension() == ".xlsx") {
            return runCommand("/usr/bin/python3",
                              {"-c",
                               "import sys, zipfile\nbook = zipfile.ZipFile(sys.argv[1])\n"
                               "for name in book.namelist(): sys.stdout.buffer.write(book.read(name))",
                               report})
                .out;
        }
        auto text = readFile(report);
        RE2::GlobalReplace(&text, "base64,[^\"]*", "");
        return text;
    }

private slots:
    void plantedNamesAreInNoFormOfReport() {
        const Scratch scratch;
        const std::string file = scratch / "qincident.faultline";
        makeCase(scratch, file);
        QCOMPARE(runProgram({"note", file, "qnoted@qcorp.org ran ipmitool -P qpassword for QBrandt"}).status,
                 0);
        const auto written = [&](const std::string& program, const char* name,
                                 const std::vector<std::string>& more) {
            std::vector<std::string> arguments = {"report",       file,    "-o",
                                                  scratch / name, "--set", "clock.qcustomer outage.shift=1s"};
            arguments.insert(arguments.end(), more.begin(), more.end());
            std::filesystem::remove(scratch / name);
            const auto run = runCommand(program, arguments);
            return run.status == 0 ? everythingIn(scratch / name) : run.err;
        };
        for (const auto* name : {"r.html", "r.pdf", "r.md", "r.xlsx", "r.json", "r.csv"}) {
            const bool isCsv = contains(name, "csv");
            const auto open = plantedIn(written(programPath() + "_headless", name, {}));
            QVERIFY2(isCsv ? !open.empty() : open.size() >= words(planted).size() - 1, name);
            for (const auto& program : {programPath(), programPath() + "_headless"}) {
                const auto text = written(program, name, {"--key", scratch / "key.csv"});
                VERIFY_CONTAINS(text, isCsv ? ",host" : "person1");
                COMPARE_TEXT(name + join(plantedIn(text), "\n"), name);
                QVERIFY2(!contains(text, "qpassword"), name);
            }
        }
        QCOMPARE(plantedIn(readFile(scratch / "key.csv")).size(), words(planted).size() - 1);
    }

    /// Each is in a log, on lines that are bookmarked so that the report quotes them.
    void noKindOfSecretIsInAnyFormOfReport() {
        const Scratch scratch;
        const std::string file = scratch / "c.faultline";
        const std::string start = "2026-03-02T10:00:10+00:00 n1 job[7]: started\n";
        // Both say PASSWORD=EXAMPLE.
        auto log = start + start + "proctitle=50415353574F52443D4558414D504C45\n" + start +
                   "\"MESSAGE\":[80,65,83,83,87,79,82,68,61,69,88,65,77,80,76,69]\n";
        for (const auto& kind : catalog::secretList().kinds()) {
            log += kind.examples.empty() ? "" : start + kind.examples[0].text + "\n\n";
        }
        {
            Workbench workbench(file, Workbench::Access::create);
            Progress progress;
            workbench.import(std::array{scratch.put("messages", log)}, {.format = "syslog"}, progress);
            const auto snapshot = workbench.ask({}, {}).snapshot;
            const auto& source = snapshot->sources().at(0);
            for (LineNumber line = 1; line <= source.lines; ++line) {
                setBookmark(workbench.documents(), *snapshot, {source.id, line}, "");
            }
        }
        for (const auto* name : {"r.html", "r.pdf", "r.md", "r.xlsx", "r.json", "r.csv"}) {
            QCOMPARE(runProgram({"report", file, "-o", scratch / name, "--pseudonyms"}).status, 0);
            const auto text = everythingIn(scratch / name);
            QVERIFY2(contains(name, "csv") || contains(text, "HF_TOKEN") || contains(text, "HF\\_TOKEN"),
                     name);
            for (const auto* secret : {"EXAMPLE", "4558414D504C45", "69,88,65,77,80,76,69"}) {
                QVERIFY2(!contains(text, secret), name);
            }
        }
    }

    void theTitleIsNotTheFoldersName() {
        const Scratch scratch;
        const auto folder =
            scratch.put("qcustomer/g.csv", "hostname,gpu0_gflops\nn1,1000000\n").parent_path();
        runProgram({"report", ".", "-o", scratch / "r.md", "--pseudonyms"}, {}, folder);
        QVERIFY(readFile(scratch / "r.md").starts_with("# Cluster report\n"));
        runProgram(
            {"report", ".", "-o", scratch / "r.md", "--key", scratch / "k.csv", "--title", "n1 at 10.1.2.3"},
            {}, folder);
        QVERIFY(readFile(scratch / "r.md").starts_with("# host1 at address1\n"));
        VERIFY_CONTAINS(readFile(scratch / "k.csv"), "address1,10.1.2.3\n");
    }
};

FAULTLINE_TEST(PseudonymousReportTest)

} // namespace faultline::testing

#include "pseudonymous_report_test.moc"
