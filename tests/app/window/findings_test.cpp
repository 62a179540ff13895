#include "core/base/files.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "tests/driver/gestures.h"
#include "tests/support/fault_samples.h"
#include "tests/support/job_history.h"
#include "tests/support/long_names.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"
#include "tests/support/sensor_samples.h"
#include "tests/support/testing.h"
#include "views/plots/colours.h"
#include "views/widgets/table_view.h"
#include "views/widgets/tally_bar.h"
#include "views/workspace/log_feed.h"

#include <QtWidgets>

namespace faultline::testing {

/// What the Overview opens with, and where its findings lead.
class FindingsTest : public QObject {
    Q_OBJECT

    static QListWidgetItem& finding(WindowDriver& user, const QString& text) {
        auto& list = user.find<QListWidget>("findings");
        auto* item = list.findItems(text, Qt::MatchContains).value(0);
        if (item == nullptr) {
            fail("no finding says '{}', among: {}", text.toStdString(), allFindings(user));
        }
        list.scrollToItem(item);
        return *item;
    }
    static std::string allFindings(WindowDriver& user) {
        std::string text;
        for (const auto* item : user.find<QListWidget>("findings").findItems("", Qt::MatchContains)) {
            text += item->text().toStdString() + "\n";
        }
        return text;
    }
    static void open(WindowDriver& user, const QString& text) {
        auto& item = finding(user, text);
        user.clickAt(*item.listWidget()->viewport(),
                     item.listWidget()->visualItemRect(&item).topLeft() + QPoint(40, 10));
    }
    static std::string copied(WindowDriver& user, const QString& text, const char* button) {
        auto& item = finding(user, text);
        auto* widget = item.listWidget()->itemWidget(&item)->findChild<QToolButton*>(button);
        QApplication::clipboard()->clear();
        if (widget->isVisible()) {
            user.clickOn(*widget);
        }
        return clipboardText();
    }
    static std::string cards(WindowDriver& user) {
        std::vector<std::string> names;
        for (const auto* card :
             user.find<views::TallyBar>("verdictCounts").findChildren<QAbstractButton*>()) {
            if (card->isVisible()) {
                names.push_back(card->accessibleName().toStdString());
            }
        }
        return join(names, "; ");
    }
    static const Figure& figure(WindowDriver& user, const char* name) {
        return user.find<plots::FigureView>(name).figure();
    }
    /// Forty nodes near 100, of which the first `slow` read 80, 79 and so on.
    static std::vector<double> withSlowNodes(int slow) {
        std::vector<double> values;
        values.reserve(40);
        for (int node = 0; node < 40; ++node) {
            values.push_back(node < slow ? 80 - node : 100 + (0.1 * (node % 5)));
        }
        return values;
    }

private slots:
    void aTableOfFailuresLeadsUntilTestsOfItsNodesCome() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("faults.csv", failureTableOfUuids()));
        QVERIFY2(cards(user).starts_with("Failures: 30; Nodes failed: 10; To repair: 6 h"),
                 cards(user).c_str());
        QVERIFY(allFindings(user).starts_with("30 failures among 10 nodes"));
        VERIFY_CONTAINS(allFindings(user), "Hardware (15), Software (10) and Cooling (5)");
        const auto& outages = figure(user, "evidenceFigure");
        QCOMPARE(outages.legend.size(), 3U);
        std::set<QRgb> colours;
        for (const auto& [entry, count] : {std::pair{0, 15}, {1, 10}, {2, 5}}) {
            const auto tone = outages.legend.at(entry).tone;
            QCOMPARE(std::ranges::count(std::get<Lanes>(outages.body).bars, tone, &Lanes::Bar::tone), count);
            colours.insert(plots::Colours::light().of(tone).rgb());
        }
        COMPARE_TEXT(outages.legend[0].label + outages.legend[2].label, "HardwareCooling");
        for (const auto meant : {Tone::good, Tone::warning, Tone::bad, Tone::unknown}) {
            colours.insert(plots::Colours::light().of(meant).rgb());
        }
        QCOMPARE(colours.size(), 7U);

        user.clickOn(*user.find<views::TallyBar>("verdictCounts").findChild<QAbstractButton*>());
        COMPARE_TEXT(user.workspace.choice(views::pageChoice), "failures");

        user.drop(scratch.put("gemm.csv", withUuids(gemmTable(std::vector(10, 1850.0)))), "Overview");
        QVERIFY2(cards(user).starts_with("Drain: 0; Retest: 0"), cards(user).c_str());
        QVERIFY(user.find<plots::FigureView>("verdictMap").isVisible());
    }

    void eachKindOfEvidenceOpensWithItsOwnCounts_data() {
        QTest::addColumn<QString>("content");
        QTest::addColumn<QString>("counts");
        QTest::addColumn<QString>("sentence");
        const auto row = [](const char* name, const std::string& content, const char* counts,
                            const char* sentence) {
            QTest::newRow(name) << QString::fromStdString(content) << counts << sentence;
        };
        row("jobs", completedJobs("n1", 1, 7), "Jobs: 7; Completed: 7; Failed: 0", "7 COMPLETED");
        row("sensors",
            sensorTable("power_w", 6, 60, 5,
                        [](int node, int minute) { return std::vector{100.0 + node + (minute % 7)}; }),
            "Readings: 72; Metric: 1", "72 readings of 1 metric on 6 nodes, over 55 min.");
        row("logs", xidLine(1, "n1", 79) + bootLine(2, "n2"), "Drain: 1; Lines: 2; Error: 1",
            "2 lines of log from 2 nodes");
        row("pairs", NcclSample{"n[1-2]"}.text() + NcclSample{"n[3-4]"}.text() + NcclSample{"n[1,3]"}.text(),
            "NCCL runs: 3; Passed: 3", "3 NCCL runs on 4 nodes: 3 passed.");
        row("a listing", readFile(sourceFolder() / "tests/samples/ibstat/two-adapters.txt"),
            "Results: ", "results of ibstat on 1 node");
        row("topology", rackTable(3, 4), "Nodes: 12; By rack: 3",
            "12 nodes, grouped by rack (3 groups of 4 nodes).");
    }
    void eachKindOfEvidenceOpensWithItsOwnCounts() {
        QFETCH(QString, content);
        QFETCH(QString, counts);
        QFETCH(QString, sentence);
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("evidence.txt", content.toStdString()));
        QVERIFY2(cards(user).starts_with(counts.toStdString()), cards(user).c_str());
        VERIFY_CONTAINS(user.find<QListWidget>("findings").item(0)->text().toStdString(),
                        sentence.toStdString());
    }

    void aFindingOnManyLongNamesGivesTheWorstAndCopiesThemAll() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("a.csv", withUuids(metricTable("disk (MB/s)", withSlowNodes(0)))));
        user.drop(scratch.put("b.csv", withUuids(metricTable("stream (GB/s)", withSlowNodes(6)))));
        // 75 is 25.1% below the median of 100.15 or so.
        VERIFY_CONTAINS(allFindings(user),
                        "Retest 00000006…, 00000005…, 00000004…, 00000003… and 2 more: Low stream. "
                        "00000006…: stream 75.00 GB/s, 25.1% below the median");
        QVERIFY(!contains(user.visibleText(), "test result"));
        std::vector<std::string> slow;
        for (int node = 1; node <= 6; ++node) {
            slow.push_back(uuidOfNode(node));
        }
        COMPARE_TEXT(join(expandHostlist(copied(user, "Retest", "copyFindingNodes")), " "), join(slow, " "));
        QVERIFY(copied(user, "Retest", "copyFinding").starts_with("Retest " + uuidOfNode(6) + ", "));
        COMPARE_TEXT(user.workspace.choice(views::pageChoice), "");

        QApplication::clipboard()->clear();
        clickInMenu(user, "Retest, 6 nodes", [&] { clickButton(user, "copyVerdictNodes"); });
        COMPARE_TEXT(join(expandHostlist(clipboardText()), " "), join(slow, " "));

        // A selection from earlier must not leave the node without its peers.
        user.workspace.setScope({.nodes = slow});
        user.settle();
        open(user, "Retest");
        COMPARE_TEXT(user.workspace.state().focus.name, uuidOfNode(6));
        QVERIFY(user.find<QComboBox>("tests").currentText().startsWith("stream"));
        QCOMPARE(user.find<views::TableView>("subjects").model().rowCount(), 40);
    }

    void theKeyboardCopiesAndOpensAFinding() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("a.csv", metricTable("stream (GB/s)", withSlowNodes(6))));
        auto& list = user.find<QListWidget>("findings");
        list.setFocus();
        QTest::keyClick(&list, Qt::Key_Home);
        QTest::keyClick(&list, Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        COMPARE_TEXT(clipboardText(), "n[1-6]");
        QTest::keyClick(&list, Qt::Key_C, Qt::ControlModifier);
        QVERIFY(clipboardText().starts_with("Retest n6, n5"));
        QTest::keyClick(&list, Qt::Key_Return);
        user.settle();
        COMPARE_TEXT(user.workspace.choice(views::pageChoice), "outliers");
    }

    void aSensorsFindingDrawsItsNodeOverThePeers() {
        const Scratch scratch;
        WindowDriver user;
        // Every inlet reads 20 to 22.2, but n7's is 15 degrees warmer. n3 has a hot GPU, which is listed
        // first.
        user.drop(scratch.put(
            "s.csv", withUuids(sensorTable("gpu_temp,inlet_temp", 12, 300, 5, [](int node, int minute) {
                const double noise = (0.1 * node) + (minute % 2);
                return std::vector{60 + noise + (node == 3 ? 30 : 0), 20 + noise + (node == 7 ? 15 : 0)};
            }))));
        user.workspace.set("telemetry.level", "node");
        user.settle();
        open(user, "00000007… has an intake");
        const auto& series = figure(user, "peerSeries");
        COMPARE_TEXT(series.title, "inlet_temp of " + uuidOfNode(7));
        const auto& drawn = std::get<Chart>(series.body).series;
        const auto& band = std::ranges::find(drawn, Series::Style::band, &Series::style)->points;
        const auto& own = std::ranges::find(drawn, Series::Style::line, &Series::style)->points;
        QCOMPARE(own.size(), 60U);
        QVERIFY(
            std::ranges::all_of(own, [](const Point& point) { return point.y > 35.6 && point.y < 36.8; }));
        QVERIFY(std::ranges::all_of(band, [](const Point& point) {
            return point.base > 20 && point.y < 22.3 && point.base < point.y;
        }));

        user.click("peers", user.node(uuidOfNode(12)));
        QVERIFY(figure(user, "peerSeries").title != "inlet_temp of " + uuidOfNode(7));
    }

    void aLogsFindingOpensItsLinesWhateverWasFiltered() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("a.log", withUuids(routineLines(3, 2))));
        user.drop(scratch.put(
            "b.log", withUuids(xidLine(1.2, "n2", 13) + xidLine(1.5, "n2", 79) + xidLine(1.6, "n3", 13))));
        user.workspace.filterLines([](LineFilter& filter) { filter.query = {"nothing has this"}; });
        user.workspace.setScope({.until = parseTime("2020-01-01")});
        user.settle();
        open(user, "Drain 00000002…");
        const auto lines = user.workspace.lines().selection();
        QCOMPARE(lines->rows.size(), 1U);
        VERIFY_CONTAINS(lines->log().rawLines(std::array{lines->rows[0]}).at(0), "): 79,");
    }

    void aFindingsFilterEndsOnTheWayBackButTheUsersOwnStays() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("a.log", routineLines(3, 2) + xidLine(1.5, "n2", 79) + xidLine(1.6, "n3", 79)));
        open(user, "Drain n2");
        COMPARE_TEXT(join(user.workspace.state().scope.nodes, " "), "n2");
        user.pressKeys(QKeySequence("Ctrl+1"));
        QVERIFY(cards(user).starts_with("Drain: 2"));
        open(user, "Drain n3");
        user.workspace.setScope({.nodes = {"n1", "n3"}});
        user.pressKeys(QKeySequence("Ctrl+1"));
        QVERIFY(cards(user).starts_with("Drain: 1"));
    }

    void aRecordOfIndentedJsonIsQuotedWithItsFields() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("faults.json", R"([
  {
    "node": "n1",
    "start": "2026-03-02 01:00",
    "end": "2026-03-02 03:00",
    "cause": "a loose cable"
  },
  {
    "node": "n2",
    "start": "2026-03-04 01:00",
    "end": "2026-03-04 02:00",
    "cause": "a dead fan"
  }
])"));
        open(user, "n1 was down longest");
        const auto inspected = user.find<QTextBrowser>("inspection").toPlainText().toStdString();
        VERIFY_CONTAINS(inspected, R"("cause": "a loose cable" },)");
        QVERIFY(!contains(inspected, "dead fan"));
    }

    void aFindingOnAnotherPageHasItsCopy() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("a.out", NcclSample{"n[1-2]"}.text() + NcclSample{"n[3-4]"}.text() +
                                           NcclSample{"n[2-3]"}.text() + NcclSample{"n[1,5]", 400}.text() +
                                           NcclSample{"n[3,5]", 400}.text()),
                  "NCCL");
        auto& text = user.find<QTextBrowser>("findings");
        auto link = text.document()->find("Copy");
        link.setPosition(link.position() - 2);
        user.clickAt(*text.viewport(), text.cursorRect(link).center());
        QVERIFY2(clipboardText().starts_with("n5 is bad in NCCL"), clipboardText().c_str());
    }

    void namesAreOfferedRacksWhichOneClickSetsAndUndoTakesBack() {
        const Scratch scratch;
        const auto table = [](int rack) {
            std::string text = "node,stream\n";
            for (int slot = 1; slot <= 6; ++slot) {
                text += fmt::format("cpu-{}-{},100.{}\n", rack, slot, slot);
            }
            return text;
        };
        WindowDriver user;
        user.drop(scratch.put("a.csv", table(23)));
        QVERIFY(!contains(user.visibleText(), "Use these racks"));
        user.drop(scratch.put("b.csv", table(24)));
        VERIFY_CONTAINS(user.visibleText(), "The names suggest 2 racks: cpu-23-1 would be in rack 23.");
        QVERIFY(user.workspace.snapshot().topology().levels().empty());
        clickButton(user, "usePattern");
        QCOMPARE(std::get<CellMap>(figure(user, "verdictMap").body).rows.at(1).label, "24");
        QVERIFY(!contains(user.visibleText(), "Use these racks"));
        user.pressKeys(QKeySequence::Undo);
        QVERIFY(user.workspace.snapshot().topology().levels().empty());
        clickButton(user, "declinePattern");
        user.drop(scratch.put("c.csv", table(25)));
        QVERIFY(!contains(user.visibleText(), "Use these racks"));
    }

    void amongThousandsTheMapAndTheInspectorKeepToTheBadNodes() {
        std::vector<double> values;
        values.reserve(3000);
        for (int node = 0; node < 3000; ++node) {
            values.push_back(node % 100 == 0 ? 50 : 100 + (0.1 * (node % 5)));
        }
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("a.csv", withUuids(metricTable("stream", values))));
        COMPARE_TEXT(figure(user, "verdictMap").title, "Verdicts, the worst 30 of 3,000 nodes");
        auto& inspector = user.find<QTextBrowser>("inspection");
        VERIFY_CONTAINS(inspector.toPlainText().toStdString(), "00000001…, 00000101…");
        QCOMPARE(inspector.verticalScrollBar()->maximum(), 0);
        user.clickAt(*inspector.viewport(),
                     inspector.cursorRect(inspector.document()->find("00000")).center());
        COMPARE_TEXT(user.workspace.state().focus.name, uuidOfNode(1));
        user.click("verdictMap", user.node(uuidOfNode(2901)));
        COMPARE_TEXT(user.workspace.state().focus.name, uuidOfNode(2901));
    }

    void aRackThatHoldsADrainSaysSoInShortLines() {
        const Scratch scratch;
        scratch.put("in/racks.csv", withUuids(rackTable(2, 5)));
        scratch.put("in/a", withUuids(NcclSample{"n[1-5]"}.text()));
        scratch.put("in/b", withUuids(NcclSample{"n[6-10]"}.text()));
        WindowDriver user;
        user.drop(scratch / "in");
        auto& tree = user.find<QTreeWidget>();
        user.clickAt(*tree.viewport(), tree.visualItemRect(tree.topLevelItem(0)).center());
        VERIFY_CONTAINS(user.visibleText(), "● Healthy");

        scratch.put("more/faults.csv", failureTableOfUuids());
        scratch.put("more/messages", withUuids(xidLine(200, "n2", 79)));
        user.drop(scratch / "more");
        VERIFY_CONTAINS(user.visibleText(), "Holds a drain");
        auto& inspector = user.find<QTextBrowser>("inspection");
        VERIFY_CONTAINS(inspector.toPlainText().toStdString(), ", 6 h. Software: fault 0.");
        for (const auto* frame : inspector.document()->rootFrame()->childFrames()) {
            const auto* table = qobject_cast<const QTextTable*>(frame);
            QVERIFY(table == nullptr || table->columns() <= 3);
        }
    }

    NEEDS_REAL_FILES void aRealYearOfFaultsOpensAsItsFaults() {
        WindowDriver user;
        user.drop(realFile("failures/infinitehbd_fault_trace.json"));
        QVERIFY(cards(user).starts_with("Failures: 584; Nodes failed: 231; To repair: 20 h"));
        VERIFY_CONTAINS(allFindings(user),
                        "Hardware Failure (298), Other Failure (262) and Software Failure (24)");
    }
};

FAULTLINE_TEST(FindingsTest)

} // namespace faultline::testing

#include "findings_test.moc"
