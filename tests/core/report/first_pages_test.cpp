#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/notes/notes.h"
#include "core/report/arrangement.h"
#include "core/report/writers/html.h"
#include "core/report/writers/markdown.h"
#include "tests/support/fault_samples.h"
#include "tests/support/long_names.h"
#include "tests/support/report_samples.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

/// The report's first pages, read from its Markdown.
class FirstPagesTest : public QObject {
    Q_OBJECT

    static std::string shortForm(const Request& request) {
        return report::toMarkdown(report::compose(request, {.title = "T", .form = report::Form::summary}));
    }
    static std::string fullForm(const Request& request, std::vector<std::string> parts = {}) {
        return report::toMarkdown(
            report::compose(request, {.title = "T", .parts = std::move(parts), .brief = true}));
    }
    static void addNote(Imported& input, int number, std::string text) {
        keepNote(*input.ask().documents, {.made = timeFromSeconds(number), .text = std::move(text)});
    }

    /// Two nodes over ten days, which is 480 node-hours. They are down for 6, 4 and 2 of them.
    static constexpr auto threeOutages = "node,start,end,cause\n"
                                         "n1,2026-03-01T00:00:00Z,2026-03-01T06:00:00Z,fan\n"
                                         "n2,2026-03-05T00:00:00Z,2026-03-05T04:00:00Z,disk\n"
                                         "n1,2026-03-10T22:00:00Z,2026-03-11T00:00:00Z,fan\n";

private slots:
    void availabilityAndHoursLostAreThoseOfTheOutages() {
        Imported input({{"failures.csv", threeOutages}});
        const auto text = shortForm(input.ask());
        for (const auto* part : {"Period: 2026-03-01 00:00:00 UTC to 2026-03-11 00:00:00 UTC (10 days)",
                                 "Availability: at least 97.50%", "Node-hours lost: 12.0 (of 480 watched)",
                                 "Failures: 3", "Time to repair: 4 h"}) {
            VERIFY_CONTAINS(text, part);
        }
        const auto ofFleet = shortForm(input.ask({"failures.fleet_size=10"}));
        VERIFY_CONTAINS(ofFleet, "Availability: 99.50%");
        VERIFY_CONTAINS(ofFleet, "Node-hours lost: 12.0 (of 2,400 watched)");
        VERIFY_CONTAINS(shortForm(input.ask({"failures.fleet_size=10000"})), "Availability: &gt;99.99%");
    }

    void availabilityIsNotMadeUp_data() {
        QTest::addColumn<QString>("content");
        QTest::addColumn<QString>("why");
        const auto row = [](const char* name, const std::string& content, const char* why) {
            QTest::newRow(name) << QString::fromStdString(content) << why;
        };
        row("benchmarks", gemmTable({1850, 1851}), "no file tells when nodes were up or down");
        row("jobs", completedJobs("n1", 1, 3), "these files would not show every outage");
        row("no ends", "node,start,cause\nn1,2026-03-01T01:10:00Z,fan\nn2,2026-03-09T02:20:00Z,fan\n",
            "the files do not tell when the outages ended");
    }
    void availabilityIsNotMadeUp() {
        QFETCH(QString, content);
        QFETCH(QString, why);
        Imported input({{"in.txt", content.toStdString()}});
        const auto text = shortForm(input.ask());
        VERIFY_CONTAINS(text, "Availability and node-hours lost are not known: " + why.toStdString());
        QVERIFY(!contains(text, "Availability: "));
    }

    void decisionsAreRankedAndGroupedWithTheWorstNodesFigures() {
        Imported input({{"g", gemmFleet({{1, 1770}, {2, 1700}, {3, 1690}, {4, 1500}, {5, 1680}, {6, 0}})}});
        const auto text = shortForm(input.ask({"sku=gb300"}));
        VERIFY_CONTAINS(text, "| 1 | Drain | n6 | GEMM: GPU 1 read 0");
        VERIFY_CONTAINS(text,
                        "| 2 | Drain | n4, n5, n3 and n2 | Slow GPU. For example, n4: GEMM 1,500.0 TFlops");
        VERIFY_CONTAINS(text, "| 3 | Retest | n1 | GEMM 1,770.0 TFlops");
        VERIFY_CONTAINS(text, "| Run the GEMM test.");
        QVERIFY(!contains(text, "Thresholds used") && !contains(text, "Drain **n6**"));
    }

    void aNodeThatIsOutOfServiceIsNotToBeLeftInService() {
        Imported input({{"sinfo.txt", "REASON               USER      TIMESTAMP           NODELIST\n"
                                      "planned maintenance  root      2026-03-02T10:00:00 n1\n"}});
        const auto text = shortForm(input.ask());
        VERIFY_CONTAINS(text, "| Monitor | n1 |");
        QVERIFY(!contains(text, "Leave in service"));
    }

    void itTellsWhatChangedSinceTheLastRound() {
        Imported input({{"2026-03-01/g", gemmFleet({{1, 1600}, {2, 1600}})},
                        {"2026-03-08/g", gemmFleet({{2, 1600}, {3, 1600}})}});
        const auto text = shortForm(input.ask({"sku=gb300"}));
        for (const auto* part :
             {"1 node repaired: **n1**.", "1 node still bad: **n2**.", "1 node newly bad: **n3**."}) {
            VERIFY_CONTAINS(text, part);
        }
    }

    void notesThatDoNotFitAreInTheEvidenceAndOthersAreSaidOnce() {
        Imported input({{"g", gemmTable({1850, 1851})}});
        addNote(input, 1, "the only note");
        auto text = fullForm(input.ask());
        QVERIFY(contains(text, "the only note") && text.find("the only note") == text.rfind("the only note"));
        QVERIFY(!contains(fullForm(input.ask(), {"summary", "verdicts"}), "the only note"));

        addNote(input, 2, std::string(2000, 'x') + " and its end");
        for (int number = 3; number <= 30; ++number) {
            addNote(input, number, fmt::format("remark {} of many", number));
        }
        const auto brief = shortForm(input.ask());
        VERIFY_CONTAINS(brief, "20 more: see the full report");
        QVERIFY(!contains(brief, "remark 30 of") && !contains(brief, "and its end"));
        text = fullForm(input.ask());
        QVERIFY(contains(text, "remark 30 of") && contains(text, "and its end"));
    }

    void aFeaturesPartIsCutToItsRoomAndKeptInFull() {
        report::Report whole;
        Section causes{"Causes"};
        for (int line = 0; line < 6; ++line) {
            causes.blocks.emplace_back(Remark{Tone::plain, fmt::format("cause {}", line)});
        }
        whole.summary = {{SummaryPart::Place::conclusion, {"Summary", {Remark{Tone::plain, "All is well."}}}},
                         {SummaryPart::Place::changes, causes}};
        const auto arranged = report::arrange(whole, [](std::span<const report::Arrangement::Part> parts) {
            return parts[0].section.blocks.size() + parts[1].section.blocks.size() <= 5;
        });
        QCOMPARE(arranged.summary[0].section.blocks.size(), 1U);
        QCOMPARE(arranged.summary[1].section.blocks.size(), 4U);
        COMPARE_TEXT(arranged.summary[1].more, "2 more: see “Causes, in full”");
        QCOMPARE(arranged.evidence.at(arranged.summary[1].rest.value()).blocks.size(), 6U);
    }

    void theTimelineKeepsATablesOwnClasses() {
        Imported input({{"faults.csv", failureTableOfUuids()}});
        const auto parts = report::compose(input.ask(), {.form = report::Form::summary}).summary;
        const auto timeline = std::ranges::find(parts, SummaryPart::Place::timeline, &SummaryPart::place);
        auto labels = mapped(std::get<Figure>(timeline->section.blocks.at(0)).legend, &LegendEntry::label);
        std::ranges::sort(labels);
        COMPARE_TEXT(join(labels, " "), "Cooling Hardware Software");
    }

    void theTimelineCountsEachFailureAtItsTime() {
        Imported input({{"failures.csv", threeOutages}});
        const auto parts = report::compose(input.ask(), {.form = report::Form::summary}).summary;
        const auto timeline = std::ranges::find(parts, SummaryPart::Place::timeline, &SummaryPart::place);
        QVERIFY(timeline != parts.end());
        const auto& figure = std::get<Figure>(timeline->section.blocks.at(0));
        std::string bars = figure.title;
        for (const auto& series : std::get<Chart>(figure.body).series) {
            for (const auto& bar : series.points) {
                bars +=
                    fmt::format("; {} at {}", bar.y - bar.base, formatUtc("%d %H", timeFromSeconds(bar.x)));
            }
        }
        COMPARE_TEXT(bars, "Failures in each 6 hours; 1 at 01 03; 1 at 05 03; 1 at 10 21");
    }

    void aTableThatIsCutTwiceKeepsTheRowsThatItsTitleNames() {
        const auto table = tableOf("Sizes", {{"size", "Size"}}, {{1}, {9}, {3}, {7}, {5}}, 0);
        const auto shown = [](const Table& part) {
            auto text = part.title + ":";
            for (std::size_t row = 0; row < part.rows; ++row) {
                text += " " + part.columns[0].cell(row).text();
            }
            return text;
        };
        COMPARE_TEXT(shown(table.cutTo(5)), "Sizes: 1 9 3 7 5");
        COMPARE_TEXT(shown(table.cutTo(4).cutTo(2)), "Sizes (the first 2 of 5): 1 9");
        COMPARE_TEXT(shown(table.ranked("The largest", {1, 3, 4, 2, 0}).cutTo(4).cutTo(2)),
                     "The largest (2 of 5): 9 7");
        COMPARE_TEXT(shown(table.rankedFromEnd("The latest").cutTo(3).cutTo(2)), "The latest (2 of 5): 7 5");
    }

    void theLargestIncidentIsKeptThoughItIsTheLast() {
        std::string table = "node,start,end,cause\n";
        for (int day = 1; day <= 28; ++day) {
            for (int node = 1; node <= (day == 28 ? 9 : 3); ++node) {
                table += fmt::format("n{0},2026-02-{1:02}T03:10:00Z,2026-02-{1:02}T04:10:00Z,fan\n",
                                     (day * 3) + node, day);
            }
        }
        Imported input({{"failures.csv", table}});
        const auto text = fullForm(input.ask(), {"failures"});
        VERIFY_CONTAINS(text, "The largest incidents (15 of 28)");
        VERIFY_CONTAINS(text.substr(text.find("The largest incidents")), "2026-02-28 03:10:00");
    }

    void manyFilesTakeAFewRowsAndKeepTheirChecksumsElsewhere() {
        Files files;
        for (int node = 1; node <= 250; ++node) {
            files.emplace_back(fmt::format("n{}/q.txt", node), gpuListing({std::to_string(node)}));
        }
        Imported input(files);
        const auto composed = report::compose(input.ask(), {.title = "T", .parts = {"inputs"}});
        const auto text = report::toMarkdown(composed);
        VERIFY_CONTAINS(text, "| nvidia-smi-q | 250 read |");
        QVERIFY(std::ranges::count(text, '\n') < 40);
        QCOMPARE(composed.tables.back().rows, 250U);
    }

    void aTicketHasWholeCommandsButNotHundreds() {
        std::string log;
        for (int node = 1; node <= 100; ++node) {
            log += xidLine(1, fmt::format("a-name-that-no-hostlist-folds-{}x{}y", node, node), 79);
        }
        Imported input({{"messages", log}});
        const auto text = fullForm(input.ask(), {"actions"});
        VERIFY_CONTAINS(text, "Drain (the first 40 of 100 lines)");
        QCOMPARE(QString::fromStdString(text).count("State=DRAIN"), 40);
        QVERIFY(contains(text, "# A line too long to print") && !contains(text, "--exclude"));
    }

    void ofManyTestsOnlyTheWorstGetASection() {
        Imported input({{"results.jsonl", manyResults(100, 41)}});
        const auto html = report::toHtml(report::compose(input.ask(), {.parts = {"outliers"}}), {});
        QCOMPARE(QString::fromStdString(html).count("<h2>bench/"), 10);
        VERIFY_CONTAINS(html, "<h2>bench/test0_bw");
        VERIFY_CONTAINS(html, "<td>bench/test37_bw</td>");
        QVERIFY(!contains(html, "<h2>bench/test37_bw"));
    }

    void yearsOfLinesAreNotCorrelatedInASensorsBins() {
        std::string sensors = "time,node,power\n";
        for (int minute = 0; minute < 30; ++minute) {
            sensors += fmt::format("2026-03-02T00:{:02}:00Z,n1,{}\n", minute, 500 + (minute % 7));
        }
        Imported input({{"s.csv", sensors}, {"messages", routineLines(1, 200)}});
        VERIFY_CONTAINS(fullForm(input.ask({"telemetry.resolution_s=60"}), {"telemetry"}),
                        "since they span so many bins: events.");
        QVERIFY(
            !contains(fullForm(input.ask({"telemetry.resolution_s=600"}), {"telemetry"}), "so many bins"));
    }

    void aCaseWithNoVerdictsStillTellsWhatItsEvidenceSays() {
        Imported input(
            {{"sacct.txt", "JobID|User|State|Start|End\n1|a|FAILED|2026-03-02T00:00:00|2026-03-02T01:00:00\n"
                           "2|a|COMPLETED|2026-03-02T00:00:00|2026-03-02T02:00:00\n"}});
        VERIFY_CONTAINS(shortForm(input.ask()), "2 jobs");
    }

    void azuresDraftsArePrintedOnlyForAzure_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("setting");
        QTest::addColumn<bool>("printed");
        QTest::newRow("any cluster") << "sshd[1]: started" << "sku=" << false;
        QTest::newRow("a package") << "apt[1]: installed python3-azure" << "sku=" << false;
        QTest::newRow("only a baseline") << "sshd[1]: started" << "sku=h100" << false;
        QTest::newRow("agent") << "waagent[1]: started" << "sku=" << true;
        QTest::newRow("kernel") << "kernel: Linux version 5.15.0-1045-azure (a@b) #1" << "sku=" << true;
        QTest::newRow("site") << "sshd[1]: started" << "verdicts.faults=site.provider = 'azure'" << true;
    }
    void azuresDraftsArePrintedOnlyForAzure() {
        QFETCH(QString, line);
        QFETCH(QString, setting);
        QFETCH(bool, printed);
        Imported input(
            {{"messages", "2026-02-27T00:00:00Z n2 " + line.toStdString() + "\n" + xidLine(1, "n1", 79)}});
        const auto request = input.ask({setting.toStdString()});
        const auto text = fullForm(request, {"actions"});
        VERIFY_CONTAINS(text, "NodeName=n1");
        QCOMPARE(contains(text, "impactCategory"), printed);
        report::write(input.scratch / "r.json", request, {.parts = {"actions"}}, {});
        VERIFY_CONTAINS(readFile(input.scratch / "r.json"), "impactCategory");
    }

    /// Its authors publish the counts, and a median repair of 0.8496 days.
    NEEDS_REAL_FILES void aYearOfRealFaultsLeadsWithThem() {
        Imported input({{"trace.json", readFile(realFile("failures/infinitehbd_fault_trace.json"))}});
        const auto text = shortForm(input.ask());
        for (const auto* part : {"Failures: 584", "Time to repair: 20 h",
                                 "231 nodes, and those that never failed may be missing"}) {
            VERIFY_CONTAINS(text, part);
        }
    }
};

FAULTLINE_TEST(FirstPagesTest)

} // namespace faultline::testing

#include "first_pages_test.moc"
