#include "core/base/text.h"
#include "tests/driver/gestures.h"
#include "tests/support/long_names.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "views/pages/page.h"
#include "views/widgets/table_view.h"

#include <QtWidgets>

namespace faultline::testing {

class BisectionPageTest : public QObject {
    Q_OBJECT

    /// Three racks of nine nodes with long names, of which the second is slow.
    struct Session {
        Scratch scratch;
        WindowDriver user;

        Session() {
            user.drop(scratch.put("racks.csv", withUuids(rackTable(3, 9))));
            scratch.put("runs/a", withUuids(NcclSample{"n[1-9]"}.text()));
            scratch.put("runs/b", withUuids(NcclSample{"n[10-18]", 470}.text()));
            scratch.put("runs/c", withUuids(NcclSample{"n[19-27]"}.text()));
            user.drop(scratch / "runs");
        }
        void start() {
            user.showPage("NCCL");
            clickButton(user, "bisectRackOfRuns");
        }
        void clickBox(std::size_t row, std::size_t box) {
            auto& tree = user.find<plots::FigureView>("rounds");
            const auto key = std::get<Tree>(tree.figure().body).rows.at(row).boxes.at(box).cell.item.key;
            user.clickAt(*tree.canvas(), tree.positionOfKey(key).value());
        }
        /// The first letter of the standing of each of the nodes.
        std::string standings(int first = 10) {
            std::string letters;
            for (int node = first; node < first + 9; ++node) {
                letters += user.cell("bisectedNodes", uuidOfNode(node), "standing").at(0);
            }
            return letters;
        }
    };

private slots:
    void aMarkGoesToTheTestThatWasClickedInTheTreeAndCtrlZTakesItBack() {
        Session session;
        auto& user = session.user;
        session.start();
        // The rows are the start, the rack's own run and the first round, with three tests of three nodes.
        session.clickBox(2, 2);
        clickButton(user, "markPassed");
        COMPARE_TEXT(session.standings(), "SSSSSSGGG");
        user.pressKeys(QKeySequence::Undo);
        COMPARE_TEXT(session.standings(), "SSSSSSSSS");
        user.pressKeys(QKeySequence::Redo);
        COMPARE_TEXT(session.standings(), "SSSSSSGGG");

        session.clickBox(2, 2);
        QVERIFY(!user.find<QPushButton>("markFailed").isEnabled());

        user.drop(session.scratch.put("t1.out", withUuids(NcclSample{"n[10-12]"}.text())));
        COMPARE_TEXT(session.standings(), "GGGSSSGGG");
        user.pressKeys(QKeySequence::Undo);
        COMPARE_TEXT(session.standings(), "GGGSSSSSS");
    }

    void eachCommandHasItsOwnCopy() {
        Session session;
        session.start();
        auto& grid = session.user.find<views::TableView>("openTests").grid();
        const auto copy = grid.model()->index(1, 0);
        QCOMPARE(copy.data().toString(), "Copy");
        session.user.clickAt(*grid.viewport(), grid.visualRect(copy).center());
        VERIFY_CONTAINS(clipboardText(), uuidOfNode(14));
        VERIFY_CONTAINS(clipboardText(), "bisect-round1-test2.out");
        QVERIFY(!contains(clipboardText(), "\n"));
    }

    void aRackIsBisectedFromItsInspectorAndFromTheTree() {
        Session session;
        auto& user = session.user;
        auto& tree = user.find<QTreeWidget>();
        const auto clickRack = [&](int rack) {
            const auto place = tree.visualItemRect(tree.topLevelItem(rack)).center();
            user.clickAt(*tree.viewport(), place);
            return place;
        };
        clickRack(1);
        QCOMPARE(user.find<QPushButton>("bisectFocus").text(), "Bisect this rack");
        clickButton(user, "bisectFocus");
        clickButton(user, "markPassed");
        // A second request goes on with the same bisection.
        clickButton(user, "bisectFocus");
        COMPARE_TEXT(session.standings(), "GGGSSSSSS");

        clickButton(user, "newBisection");
        QContextMenuEvent rightClick(QContextMenuEvent::Mouse, clickRack(2), tree.mapToGlobal(QPoint()));
        clickInMenu(user, "Bisect this rack", [&] { QApplication::sendEvent(tree.viewport(), &rightClick); });
        COMPARE_TEXT(session.standings(19), "SSSSSSSSS");
        user.pressKeys(QKeySequence::Undo);
        COMPARE_TEXT(session.standings(), "GGGSSSSSS");
    }

    void aBisectionThatWasLeftForAnotherGoesOnWithItsMarks() {
        Session session;
        auto& user = session.user;
        user.drop(session.scratch.put("more.csv", withUuids(rackTable(4, 9))));
        const auto bisectFourthRack = [&] {
            auto& tree = user.find<QTreeWidget>();
            user.clickAt(*tree.viewport(), tree.visualItemRect(tree.topLevelItem(3)).center());
            clickButton(user, "bisectFocus");
        };
        session.start();
        clickButton(user, "markPassed");
        user.showPage("NCCL");
        VERIFY_CONTAINS(user.visibleText(), "a bisection has found good: " + uuidOfNode(10));
        bisectFourthRack();
        clickButton(user, "markPassed");
        COMPARE_TEXT(session.standings(28), "GGGSSSSSS");

        auto& others = user.find<QComboBox>("bisections");
        QCOMPARE(others.count(), 2);
        QTest::keyClick(&others, Qt::Key_Down);
        user.settle();
        COMPARE_TEXT(session.standings(), "GGGSSSSSS");
        bisectFourthRack();
        COMPARE_TEXT(session.standings(28), "GGGSSSSSS");
    }

    void theNodesThatItClearsAreHealthy() {
        Session session;
        auto& user = session.user;
        // The bisection does not count a run of another collective, which its culprit spoils too.
        session.scratch.put("more/a", withUuids(NcclSample{"n[1-9]", 600, 4, "alltoall_perf"}.text()));
        session.scratch.put("more/b", withUuids(NcclSample{"n[10-18]", 200, 4, "alltoall_perf"}.text()));
        user.drop(session.scratch / "more");
        session.start();
        auto& tests = user.find<views::TableView>("openTests").model();
        for (int marks = 0; marks < 20 && tests.rowCount() > 0; ++marks) {
            const bool hasCulprit =
                tests.index(0, 1).data().toString().contains(QString::fromStdString(uuidOfNode(14)));
            clickButton(user, hasCulprit ? "markFailed" : "markPassed");
        }
        COMPARE_TEXT(session.standings(), "GGGGBGGGG");
        user.showPage("Overview");
        for (int node = 10; node <= 18; ++node) {
            COMPARE_TEXT(user.cell("verdicts", uuidOfNode(node), "action"), node == 14 ? "Drain" : "Healthy");
        }
    }

    void itsPagesShrinkTo700By400() {
        Session session;
        session.start();
        for (const auto& [title, part] :
             {std::pair{"Overview", "findings"}, {"NCCL", "runs"}, {"Bisection", "rounds"}}) {
            session.user.showPage(title);
            const auto* page = &session.user.find<QWidget>(part);
            while (dynamic_cast<const views::Page*>(page) == nullptr) {
                page = page->parentWidget();
            }
            const auto least = page->minimumSizeHint();
            QVERIFY2(least.width() <= 700 && least.height() <= 400,
                     fmt::format("{} needs {} by {}", title, least.width(), least.height()).c_str());
        }
    }
};

FAULTLINE_TEST(BisectionPageTest)

} // namespace faultline::testing

#include "bisection_page_test.moc"
