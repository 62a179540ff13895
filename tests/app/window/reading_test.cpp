#include "core/base/text.h"
#include "tests/driver/gestures.h"
#include "tests/support/fault_samples.h"
#include "tests/support/long_names.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "views/widgets/table_view.h"

#include <QtWidgets>

namespace faultline::testing {

/// The dialogs and messages through which a file is read as its owner means it.
class ReadingTest : public QObject {
    Q_OBJECT

    static void openSource(WindowDriver& user, const QString& name) {
        auto& list = user.find<QListView>("sources");
        const auto index = list.model()->match(list.model()->index(0, 0), Qt::DisplayRole, name).value(0);
        user.clickAt(*list.viewport(), list.visualRect(index).center());
        QTest::keyClick(&list, Qt::Key_Return);
        user.settle();
    }
    /// Twelve nodes in two cabinets. c2-6 takes long in `perf`, and c1-1 is low in `goodput`.
    static std::string wideTable() {
        std::string text = "cabinet,node,started_at_ms,perf,goodput,freq,temp,pwr\n";
        for (int row = 0; row < 12; ++row) {
            text += fmt::format("c{},{},{},{},{},1350,60,290\n", (row / 6) + 1, (row % 6) + 1, 290 + row,
                                row == 11 ? 150 : 100 + (0.1 * row), row == 0 ? 50 : 100 + (0.1 * row));
        }
        return text;
    }
    static std::string chosenColumns(WindowDriver& user) {
        return user.find<QLabel>("columnsChosen").text().toStdString();
    }

private slots:
    void eachValueHasItsOwnDirectionWhichTheCaseKeeps() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("wide.csv", wideTable()));
        COMPARE_TEXT(chosenColumns(user), "Node: cabinet+node.  Values: perf.  Say which way is good for "
                                          "perf, or higher counts as better.");
        QTest::keyClick(&user.find<QComboBox>("better perf"), Qt::Key_End);
        QTest::keyClicks(&user.find<QComboBox>("goodput"), "value");
        QTest::keyClick(&user.find<QComboBox>("better goodput"), Qt::Key_Down);
        COMPARE_TEXT(chosenColumns(user), "Node: cabinet+node.  Values: perf and goodput.");
        clickText(user, "Read the table");
        VERIFY_CONTAINS(user.cell("verdicts", "c2-6", "fault"), "Poor perf");
        VERIFY_CONTAINS(user.cell("verdicts", "c1-1", "fault"), "Low goodput");

        user.workspace.saveAs(scratch / "c.faultline");
        user.workspace.flush();
        // It derives the records again, from the options that were stored.
        runProgram({"upgrade", scratch / "c.faultline"});
        WindowDriver other;
        other.drop(scratch / "c.faultline");
        openSource(other, "wide.csv");
        clickText(other, "Assign columns");
        QCOMPARE(other.find<QComboBox>("better perf").currentText(), "lower is better");
        QCOMPARE(other.find<QComboBox>("better goodput").currentText(), "higher is better");
        clickButton(other, "clearRoles");
        COMPARE_TEXT(chosenColumns(other), "Node: none.  Values: none.");
    }

    void theBannerNamesTheFileThatItsButtonIsFor() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("first.csv", withUuids(gemmFleet())));
        scratch.put("in/a-broken.gz", "\x1f\x8b\x08 and then no gzip at all");
        scratch.put("in/messages", xidLine(1, "n1", 79));
        scratch.put("in/wide.csv", wideTable());
        user.drop(scratch / "in");
        VERIFY_CONTAINS(user.visibleText(), "1 failed. wide.csv: needs its columns assigned");
        clickText(user, "Assign columns");
        QCOMPARE(user.find<QDialog>().windowTitle(), "Assign the columns of wide.csv");
    }

    void theBannerOfAPartlyReadFileSaysWhatWasSkipped() {
        const Scratch scratch;
        WindowDriver user;
        const auto jobs = completedJobs("n1", 1, 3);
        user.drop(scratch.put("sacct.txt", jobs + "77|cut\n"));
        VERIFY_CONTAINS(user.visibleText(), "sacct.txt: line 5: skipped");
    }

    void theViewerShowsALongLineWhole() {
        const Scratch scratch;
        auto line = withUuids(xidLine(1.5, "n1", 79));
        line.insert(line.size() - 1, " " + std::string(500, 'x') + " the end");
        WindowDriver user;
        user.drop(scratch.put("a.log", withUuids(routineLines(2, 1))));
        user.drop(scratch.put("b.log", withUuids(routineLines(3, 1)) + line));
        user.workspace.setFocus(user.node(uuidOfNode(1)));
        user.settle();
        auto& inspector = user.find<QTextBrowser>("inspection");
        user.clickAt(*inspector.viewport(),
                     inspector.cursorRect(inspector.document()->find("b.lo")).center());
        auto& whole = user.find<QPlainTextEdit>("wholeLine");
        COMPARE_TEXT(whole.toPlainText().toStdString() + "\n", line);
        QCOMPARE(whole.horizontalScrollBar()->maximum(), 0);
        QCOMPARE(whole.verticalScrollBar()->maximum(), 0);
        QTest::keyClick(&user.find<views::TableView>("sourceText").grid(), Qt::Key_Up);
        QVERIFY(!whole.toPlainText().isEmpty() && !whole.toPlainText().contains("the end"));
    }

    void warningsNameControlsThatDoWhatTheySay() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("gemm.csv", withUuids(gemmFleet())));
        user.drop(
            scratch.put("delivery/dmesg.txt",
                        "[Sun Mar  1 10:00:00 2026] NVRM: Xid (PCI:0000:3b:00): 79, give --host here\n"));
        const auto findings =
            user.find<QListWidget>("findings").findItems("dmesg.txt names no node", Qt::MatchContains);
        QVERIFY2(findings.size() == 1, user.visibleText().c_str());
        VERIFY_CONTAINS(findings.at(0)->text().toStdString(), "name its node under “Reading options…”");
        openSource(user, "dmesg.txt");
        const auto shown = user.visibleText();
        VERIFY_CONTAINS(shown, "The zone can be set under “Reading options…”");
        VERIFY_CONTAINS(shown, "79, give --host here");
        QVERIFY(!contains(shown, "--tz") && !contains(shown, "--host names"));

        clickText(user, "Reading options");
        QTest::keyClicks(&user.find<QLineEdit>("readHost"), QString::fromStdString(uuidOfNode(4)));
        QTest::keyClicks(&user.find<QComboBox>("readZone"), "Mars/Olympus");
        clickText(user, "OK");
        VERIFY_CONTAINS(user.takeError(), "Mars/Olympus");
        user.find<QComboBox>("readZone").setEditText("Europe/Paris");
        clickText(user, "OK");
        // Paris is an hour ahead of UTC in winter.
        VERIFY_CONTAINS(user.cell("verdicts", uuidOfNode(4), "summary"), "2026-03-01 09:00:00");
    }

    NEEDS_REAL_FILES void theRealFleetsNeedOnlyADirection() {
        for (const auto& [file, columns, worst] :
             {std::tuple{"fleet/frontera-resnet-agg.csv", "Node: cabinet+node.  Values: perf.", "c197-91"},
              {"fleet/sgemm-longhorn-agg.csv.gz", "Node: uuid.  Values: perf.", "GPU-87570fdd"}}) {
            WindowDriver user;
            user.drop(realFile(file));
            QTest::keyClick(&user.find<QComboBox>("better perf"), Qt::Key_End);
            COMPARE_TEXT(chosenColumns(user), columns);
            clickText(user, "Read the table");
            COMPARE_TEXT(user.cell("verdicts", worst, "fault"), "Poor perf");
        }
    }
};

FAULTLINE_TEST(ReadingTest)

} // namespace faultline::testing

#include "reading_test.moc"
