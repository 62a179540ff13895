#include "core/cluster/hostlist.h"
#include "tests/driver/window_driver.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <QtWidgets>

namespace faultline::testing {

class NcclPagesTest : public QObject {
    Q_OBJECT

    static void push(WindowDriver& user, const char* button) {
        QTest::mouseClick(&user.find<QPushButton>(button), Qt::LeftButton);
        user.settle();
    }
    static const Matrix& matrixOf(WindowDriver& user) {
        return std::get<Matrix>(user.find<plots::FigureView>("matrix").figure().body);
    }

private slots:

    void aClickOnAPairOpensItsRawOutput() {
        WindowDriver user;
        user.trigger("demo");
        user.showPage("NCCL");
        VERIFY_CONTAINS(user.visibleText(), "gb062 is bad in NCCL");
        VERIFY_CONTAINS(user.visibleText(), "gb182 – gb187");

        user.click("matrix", matrixOf(user).entries.back().cell.item.ref);
        QCOMPARE(user.find<QLabel>("inspected").text(), "nccl_gb182_gb187.out");
        QVERIFY(user.find<views::TableView>("sourceText")
                    .grid()
                    .currentIndex()
                    .siblingAtColumn(1)
                    .data()
                    .toString()
                    .contains("17179869184"));
        QCOMPARE(user.find<views::TableView>("runs")
                     .grid()
                     .selectionModel()
                     ->selectedRows()
                     .value(0)
                     .data()
                     .toString(),
                 "gb[182,187]");
    }

    void thePageFollowsTheScope() {
        WindowDriver user;
        user.trigger("demo");
        user.showPage("NCCL");
        QCOMPARE(matrixOf(user).members.size(), 20U);
        user.workspace.setScope({.groups = {{"rack", "rack11"}}});
        user.settle();
        QCOMPARE(matrixOf(user).members.size(), 10U);
        QVERIFY(!user.find<QTextBrowser>("findings").toPlainText().contains("gb062"));
    }

    NEEDS_REAL_FILES void theRealCampaignIsOrderedByItsGroups() {
        WindowDriver user;
        user.drop(realFile("nccl/pairwise-faulty.tar.gz"));
        user.showPage("NCCL");
        COMPARE_TEXT(matrixOf(user).members.at(4).label, "cnode2-006");
        QVERIFY(matrixOf(user).members.at(9).startsBlock);
        user.choose("pairOrder", "topology");
        COMPARE_TEXT(matrixOf(user).members.at(4).label, "cnode2-005");
    }

    void aBisectionTakesMarksAndFilesAndSurvivesClosing() {
        const Scratch scratch;
        const auto file = scratch / "b.faultline";
        {
            WindowDriver user;
            push(user, "bisectFromScratch");
            QTest::keyClicks(&user.find<QLineEdit>("bisectNodes"), "n[1-6]\r");
            user.settle();
            user.choose("sku", "gb300");
            user.choose("bisectCommand", "mpirun");
            push(user, "copyCommands");
            QVERIFY(QApplication::clipboard()->text().startsWith(
                "mpirun -np 12 -H n1:4,n2:4,n3:4 all_reduce_perf"));

            push(user, "markPassed");
            COMPARE_TEXT(user.cell("bisectedNodes", "n2", "standing"), "Good");
            push(user, "undoStep");
            COMPARE_TEXT(user.cell("bisectedNodes", "n2", "standing"), "Suspect");
            push(user, "markFailed");
            user.drop(scratch.put("slurm-1.out", NcclSample{"n[4-6]"}.text()));
            VERIFY_CONTAINS(user.visibleText(), "Round 2 has 3 tests open");
            user.withFileDialog(file, [&] { user.trigger("saveAs"); });
            QVERIFY(user.window.close());
        }
        WindowDriver user;
        user.drop(file);
        for (const auto* button : {"markPassed", "markFailed", "markPassed", "markPassed"}) {
            push(user, button);
        }
        COMPARE_TEXT(user.cell("bisectedNodes", "n2", "reason"),
                     "failed with n5 in round 2 and with n[1,3] in round 1, and passed no test");
        VERIFY_CONTAINS(user.visibleText(), "The remaining 5 nodes pass together, after 3 rounds");
        QCOMPARE(std::get<Tree>(user.find<plots::FigureView>("rounds").figure().body).rows.size(), 4U);

        user.exportReport(scratch / "r.html");
        VERIFY_CONTAINS(readFile(scratch / "r.html"), "The bisection convicts <b>n2</b>");
    }
};

FAULTLINE_TEST(NcclPagesTest)

} // namespace faultline::testing

#include "nccl_pages_test.moc"
