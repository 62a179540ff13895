#include "app/window/columns_dialog.h"
#include "core/base/text.h"
#include "tests/driver/window_driver.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"
#include "views/pages/baseline_dialog.h"
#include "views/panels/search_box.h"
#include "views/panels/topology_panel.h"
#include "views/widgets/tally_bar.h"

#include <QtWidgets>

namespace faultline::testing {

class WorkbenchTest : public QObject {
    Q_OBJECT

    /// n1 to n20 lie from 1840 to 1859, n21 is at 1800, n22 at 1700, and n23 and n24 were not tested.
    static std::filesystem::path bundleIn(const Scratch& scratch) {
        std::vector<double> values(20);
        std::iota(values.begin(), values.end(), 1840);
        values.insert(values.end(), {1800, 1700});
        return scratch.put(
            "bundle.tar.gz",
            archiveOf({{"gpu_test.out", gemmTable(values)}, {"racks.csv", rackTable(4, 6)}}, "tar", "gzip"));
    }
    static std::string counts(WindowDriver& user) {
        const auto& tally = user.find<views::TallyBar>("tally");
        return fmt::format("{} {} {} {}", tally.count(0).value, tally.count(1).value, tally.count(2).value,
                           tally.count(3).value);
    }
    static void assignColumns(WindowDriver& user,
                              std::initializer_list<std::pair<const char*, const char*>> roles) {
        auto& dialog = user.find<window::ColumnsDialog>();
        for (auto* box : dialog.findChildren<QComboBox*>()) {
            box->setEditText({});
        }
        for (const auto& [column, role] : roles) {
            dialog.findChild<QComboBox*>(column)->setCurrentText(role);
        }
        dialog.findChild<QComboBox*>("better perf")->setCurrentText("lower is better");
        dialog.accept();
        user.settle();
        user.showPage("Outliers");
    }
    static std::string exported(WindowDriver& user) {
        const Scratch scratch;
        user.exportReport(scratch / "report.html");
        return readFile(scratch / "report.html");
    }

private slots:

    void importDragUndoExportAndReopen() {
        const Scratch scratch;
        const auto file = scratch / "kept.faultline";
        std::string warnLine;
        {
            WindowDriver user;
            user.drop(bundleIn(scratch), "Outliers");
            user.choose("sku", "gb300");
            user.choose("outliers.method", "z");
            COMPARE_TEXT(counts(user), "1 0 21 2");
            COMPARE_TEXT(user.cell("subjects", "n21", "category"), "Healthy");

            user.dragGuide("histogram", "test.gemm.warn", 1820);
            COMPARE_TEXT(counts(user), "1 1 20 2");
            COMPARE_TEXT(user.cell("subjects", "n21", "category"), "Warning");
            warnLine = user.find<QLineEdit>("test.gemm.warn").text().toStdString();
            VERIFY_NEAR(std::stod(warnLine), 1820, 1);

            QTest::keyClick(&user.window, Qt::Key_Z, Qt::ControlModifier);
            user.settle();
            COMPARE_TEXT(user.cell("subjects", "n21", "category"), "Healthy");
            QCOMPARE(user.find<QLineEdit>("test.gemm.warn").text(), "1785");
            QTest::keyClick(&user.window, Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
            user.settle();

            const auto html = exported(user);
            VERIFY_CONTAINS(html, "GPU 1 below the warn line of 1,8");
            VERIFY_CONTAINS(html, "base64,iVBORw0KGgo");

            user.withFileDialog(file, [&] { user.trigger("saveAs"); });
            user.click("ranked", user.node("n21"));
            QVERIFY(user.window.close());
        }
        std::filesystem::remove(scratch / "bundle.tar.gz");
        WindowDriver user;
        user.drop(file);
        COMPARE_TEXT(counts(user), "1 1 20 2");
        COMPARE_TEXT(user.find<QLineEdit>("test.gemm.warn").text().toStdString(), warnLine);
        QCOMPARE(user.find<QComboBox>("sku").currentText(), "gb300");
        QCOMPARE(user.find<QLabel>("inspected").text(), "n21");
        VERIFY_CONTAINS(user.visibleText(), "n21,1900000,1800000,1900000,1900000");
    }

    void everythingFollowsWhileTheMouseIsStillDown() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(bundleIn(scratch), "Outliers");
        auto& ranked = user.find<plots::FigureView>("ranked");
        auto& map = user.find<plots::FigureView>("rackMap");
        const auto colourOfN21 = [&] {
            return map.canvas()->grab().toImage().pixelColor(*map.positionOf(user.node("n21")) -
                                                             QPoint(6, 6));
        };
        user.choose("outliers.method", "z");
        COMPARE_TEXT(counts(user), "0 1 21 2");
        const auto before = colourOfN21();
        user.press(ranked, *ranked.positionOfGuide("outliers.z"));
        user.moveTo(ranked, *ranked.positionOfGuide("outliers.z", 1820));
        COMPARE_TEXT(counts(user), "0 2 20 2");
        QVERIFY(colourOfN21() != before);
        // The mean is 1840.45 and the standard deviation 33.6.
        VERIFY_NEAR(user.find<QLineEdit>("outliers.z").text().toDouble(), -0.61, 0.04);
    }

    void slidersAndTypedValuesMoveTheLines() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(bundleIn(scratch), "Outliers");
        auto& typed = user.find<QLineEdit>("test.gemm.ghr");
        QTest::keyClicks(&typed, "1801\r");
        user.settle();
        COMPARE_TEXT(counts(user), "2 0 20 2");
        QTest::keyClick(&user.find<QSlider>("test.gemm.ghr"), Qt::Key_End);
        user.settle();
        COMPARE_TEXT(counts(user), "22 0 0 2");

        QTest::keyClicks(&typed, "x\r");
        VERIFY_CONTAINS(user.takeError(), "must be a number");
        user.find<QToolButton>("resetLines").click();
        user.settle();
        COMPARE_TEXT(counts(user), "0 2 20 2");
    }

    void aClickSelectsEverywhereAndFiltersNothing() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(bundleIn(scratch), "Outliers");
        auto& grid = user.find<views::TableView>("subjects").grid();
        const auto selection = [&] {
            return QStringList{user.find<QLabel>("inspected").text(),
                               grid.selectionModel()->selectedRows().value(0).data().toString(),
                               user.find<views::TopologyPanel>().currentItem()->text(0)}
                .join(' ');
        };
        user.click("rackMap", user.node("n7"));
        QCOMPARE(selection(), "n7 n7 n7");
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {},
                          grid.visualRect(grid.model()->index(grid.currentIndex().row() - 1, 1)).center());
        user.settle();
        QCOMPARE(selection(), "n6 n6 n6");
        COMPARE_TEXT(counts(user), "0 2 20 2");

        emit grid.activated(grid.currentIndex());
        user.settle();
        QCOMPARE(user.find<views::TableView>("sourceText")
                     .grid()
                     .currentIndex()
                     .siblingAtColumn(1)
                     .data()
                     .toString(),
                 "n6,1900000,1845000,1900000,1900000");
    }

    void theScopeNarrowsAndIsUndoable() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(bundleIn(scratch), "Outliers");
        views::scopeToGroup(user.workspace, *user.workspace.snapshot().topology().find("rack", "r4"), false);
        user.settle();
        VERIFY_CONTAINS(user.visibleText(), "Measured 4 nodes");
        QTest::keyClicks(&user.find<views::SearchBox>(), "n[1-3]\r");
        user.settle();
        COMPARE_TEXT(counts(user), "0 0 3 0");
        user.workspace.history().setIndex(0);
        user.settle();
        COMPARE_TEXT(counts(user), "0 2 20 2");
    }

    void aProfileFromTheWindowServesTheCommandLine() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(bundleIn(scratch), "Outliers");
        user.choose("sku", "Make from this fleet");
        user.find<QLineEdit>("name").setText("delivered");
        user.find<views::BaselineDialog>().accept();
        user.settle();
        user.withFileDialog(scratch / "p.toml", [&] { user.trigger("saveProfile"); });
        std::filesystem::remove(catalog::userBaselineFile());
        const auto run = runProgram({"outliers", "-", "--profile", scratch / "p.toml", "--format", "json"},
                                    gemmTable({1700}));
        VERIFY_NEAR(run.json()["tests"].items().at(0)["thresholds"]["expected"], 1848.5, 0);
    }

    void oddInputsGetAResultOrAMessageAndNoNan_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("content");
        QTest::addColumn<QString>("shown");
        const auto gemm = [](const std::vector<double>& values) {
            return QString::fromStdString(gemmTable(values));
        };
        QTest::newRow("empty") << "a.csv" << "" << "a.csv: the file is empty";
        QTest::newRow("no numbers") << "a.csv" << "hostname,gpu0\nn1,N/A\n"
                                    << "a.csv: line 1: the table has no numbers";
        QTest::newRow("not a case") << "a.faultline" << "some words" << "a.faultline: not a Faultline case";
        QTest::newRow("one") << "a.csv" << gemm({1850}) << "One node has no peers";
        QTest::newRow("three") << "a.csv" << gemm({1850, 1851, 1700}) << "z needs 10 nodes";
        QTest::newRow("equal") << "a.csv" << gemm(std::vector<double>(12, 1850)) << "All values are equal";
        QTest::newRow("all dead") << "a.csv" << gemm({0, 0}) << "Nothing was measured in full";
        QTest::newRow("zeros") << "a.csv" << "node,errors\nn1,0\nn2,0\n" << "All values are equal";
        QTest::newRow("markup") << "a.csv" << "node,score\n<b>x</b>,1\nn2,50\nn3,51\n"
                                << "Retest: <b>x</b>";
    }
    void oddInputsGetAResultOrAMessageAndNoNan() {
        QFETCH(const QString, name);
        QFETCH(const QString, content);
        QFETCH(const QString, shown);
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put(name.toStdString(), content.toStdString()));
        if (user.window.findChild<QFrame*>("pages")->isVisible()) {
            user.showPage("Outliers");
        }
        const auto text = user.visibleText();
        VERIFY_CONTAINS(text, shown.toStdString());
        QVERIFY(!QString::fromStdString(text).contains(
            QRegularExpression(R"(\b(nan|inf)\b)", QRegularExpression::CaseInsensitiveOption)));
    }

    void closingAnUnsavedCaseAsks() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(bundleIn(scratch), "Outliers");
        for (const auto button : {QMessageBox::Cancel, QMessageBox::Discard}) {
            QTimer::singleShot(0, [&] { user.find<QMessageBox>().button(button)->click(); });
            QCOMPARE(user.window.close(), button == QMessageBox::Discard);
        }
    }

    void theDemoIsMarkedAndFitsALaptop() {
        WindowDriver user;
        user.trigger("demo");
        QVERIFY(user.find<QLabel>("simulated").isVisible());
        QCOMPARE(user.window.size(), QSize(1366, 768));
        QVERIFY(user.window.minimumSizeHint().width() <= 1280 &&
                user.window.minimumSizeHint().height() <= 680);
        user.click("verdictMap", user.node("gb047"));
        VERIFY_CONTAINS(user.visibleText(), "2 runs; the newest counts");
    }

    NEEDS_REAL_FILES void realFleetsThroughTheColumnsDialog() {
        {
            WindowDriver user;
            user.drop(realFile("fleet/sgemm-longhorn-agg.csv.gz"));
            assignColumns(user, {{"uuid", "node"}, {"perf", "value"}});
            COMPARE_TEXT(counts(user), "0 7 385 0");
            COMPARE_TEXT(user.cell("subjects", "GPU-87570fdd", "z"), "-10.16");
            user.choose("outliers.method", "mad");
            COMPARE_TEXT(counts(user), "0 12 380 0");
            VERIFY_CONTAINS(exported(user), "2,929.1");
        }
        WindowDriver user;
        user.drop(realFile("fleet/frontera-resnet-agg.csv"));
        assignColumns(user, {{"cabinet", "node"}, {"node", "node"}, {"device", "gpu"}, {"perf", "value"}});
        COMPARE_TEXT(counts(user), "0 10 64 0");
        user.choose("outliers.method", "z");
        COMPARE_TEXT(counts(user), "0 4 70 0");
        COMPARE_TEXT(user.cell("subjects", "c197-91", "z"), "-4.80");
        VERIFY_CONTAINS(exported(user), "0.15519");
    }

    NEEDS_REAL_FILES void realSuperBenchResults() {
        WindowDriver user;
        user.drop(realFile("superbench"), "Outliers");
        QVERIFY(user.find<QComboBox>("tests").currentText().startsWith("kernel-launch/event_overhead"));
        COMPARE_TEXT(user.cell("subjects", "sb-validation-01", "category") +
                         user.cell("subjects", "sb-validation-02", "category"),
                     "GHRHealthy");
        user.choose("tests", "mem-bw/return_code");
        VERIFY_CONTAINS(user.cell("subjects", "sb-validation-03", "reasons"), "failed");
        VERIFY_CONTAINS(exported(user), "GPUs 0, 1, 2, 3, 4, 5, 6 and 7 not measured");
    }
};

FAULTLINE_TEST(WorkbenchTest)

} // namespace faultline::testing

#include "workbench_test.moc"
