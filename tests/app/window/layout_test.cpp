#include "core/base/text.h"
#include "tests/driver/clipping.h"
#include "tests/driver/window_driver.h"
#include "tests/support/log_samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "views/pages/logs/line_list.h"
#include "views/pages/registry.h"
#include "views/plots/qt_text.h"

#include <QtWidgets>

namespace faultline::testing {

class LayoutTest : public QObject {
    Q_OBJECT

    static std::string scoresOf(std::string_view prefix, int nodes) {
        std::string table = "node,tflops\n";
        for (int node = 1; node <= nodes; ++node) {
            table += fmt::format("{}{},{}\n", prefix, node, node == 7 ? 900 : 1000 + (node % 5));
        }
        return table;
    }
    static int rowsOnScreen(WindowDriver& user, const char* table) {
        const auto& grid = user.find<views::TableView>(table).grid();
        return grid.viewport()->visibleRegion().boundingRect().height() / grid.rowHeight(0);
    }
    static bool shows(WindowDriver& user, const char* name) {
        return user.window.findChild<QWidget*>(name)->isVisible();
    }

private slots:
    void oneKeyShows25LinesOr15OutliersAndEscGoesBack() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("messages", syslogOf(2000)));
        user.drop(scratch.put("scores.csv", scoresOf("n", 60)), "Logs");
        auto& lines = user.find<views::LineList>("lines");
        const auto before = lines.size();
        user.workspace.setFocus(user.node("n1"));
        user.pressKeys(Qt::Key_F11);
        QVERIFY(lines.rowsOnScreen() >= 25);
        QVERIFY(lines.width() > 1300);
        user.pressKeys(Qt::Key_Escape);
        QCOMPARE(lines.size(), before);
        COMPARE_TEXT(user.workspace.state().focus.name, "n1");

        user.pressKeys(Qt::CTRL | Qt::Key_2);
        user.pressKeys(Qt::Key_F11);
        QVERIFY(rowsOnScreen(user, "subjects") >= 15);
        QCOMPARE(user.window.size(), QSize(1366, 768));
    }

    void aPlotFillsTheWindowByItsButtonAndAnotherPageEndsThat() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("scores.csv", scoresOf("n", 60)), "Outliers");
        auto& plot = user.find<plots::FigureView>("ranked");
        const auto before = plot.size();
        user.clickOn(*plot.findChild<QToolButton*>("enlarge"));
        QVERIFY(plot.width() > 1300 && plot.height() > 560);
        user.showPage("Overview");
        user.showPage("Outliers");
        QCOMPARE(plot.size(), before);
    }

    void hiddenPanelsAndDraggedSplittersAreRemembered() {
        const Scratch scratch;
        const auto file = scratch.put("scores.csv", scoresOf("n", 60));
        int width = 0;
        {
            WindowDriver user;
            user.drop(file, "Outliers");
            user.pressKeys(Qt::CTRL | Qt::Key_B);
            QVERIFY(!shows(user, "leftPanel"));
            auto& table = user.find<views::TableView>("subjects");
            auto* handle = qobject_cast<QSplitter*>(table.parentWidget())->handle(1);
            const auto from = handle->mapTo(&user.window, handle->rect().center());
            width = table.width() - 200;
            QTest::mousePress(user.window.windowHandle(), Qt::LeftButton, {}, from);
            QTest::mouseMove(user.window.windowHandle(), from - QPoint(200, 0));
            QTest::mouseRelease(user.window.windowHandle(), Qt::LeftButton, {}, from - QPoint(200, 0));
            QCOMPARE(table.width(), width);
        }
        WindowDriver user(WindowDriver::Run::later);
        user.drop(file, "Outliers");
        QVERIFY(!shows(user, "leftPanel"));
        VERIFY_NEAR(user.find<views::TableView>("subjects").width(), width, 2);
        user.trigger("resetLayout");
        QVERIFY(shows(user, "leftPanel"));
    }

    void thePagesWithNoDataLookEmpty() {
        const Scratch scratch;
        WindowDriver user;
        const auto filled = [&] {
            std::vector<std::string> keys;
            for (const auto& entry : views::allPages()) {
                if (!user.find<QToolButton>("tab." + qs(entry.name.key)).property("empty").toBool()) {
                    keys.emplace_back(entry.name.key);
                }
            }
            return join(keys, " ");
        };
        user.drop(scratch.put("scores.csv", scoresOf("n", 12)));
        COMPARE_TEXT(filled(), "overview outliers sql");
        user.drop(scratch.put(
            "messages", syslogOf(100) + syslogLine(50, "n1", "kernel: NVRM: Xid (PCI:0000:3b:00): 48, DBE")));
        COMPARE_TEXT(filled(), "overview outliers logs health telemetry sql");
    }

    void columnsWidenForTheLongNamesOfASecondImport() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("a/scores.csv", scoresOf("n", 12)), "Outliers");
        const std::string prefix = "GPU-87570fdd-0e1c-4c2a-9b7e-5d1f0a3c66";
        user.drop(scratch.put("b/scores.csv", scoresOf(prefix, 40)));
        for (const auto& [page, table] : {std::pair("Outliers", "subjects"), {"Overview", "verdicts"}}) {
            user.showPage(page);
            auto& grid = user.find<views::TableView>(table).grid();
            QVERIFY(grid.columnWidth(0) >= grid.fontMetrics().horizontalAdvance(qs(prefix + "40")) + 12);
        }
    }

    void aColumnWidensForALongNameThatIsScrolledTo() {
        const Scratch scratch;
        WindowDriver user;
        const std::string name = "the-best-node-has-a-very-long-name";
        user.drop(scratch.put("scores.csv", scoresOf("n", 300) + name + ",1005\n"), "Outliers");
        auto& grid = user.find<views::TableView>("subjects").grid();
        user.clickAt(*grid.viewport(), {20, 10});
        user.pressKeys(Qt::CTRL | Qt::Key_End);
        QVERIFY(grid.columnWidth(0) >= grid.fontMetrics().horizontalAdvance(qs(name)) + 12);
    }

    void everyPageOfTheDemoFitsSmallWindows() {
        WindowDriver user;
        user.trigger("demo");
        // A low laptop, half of a 1920 screen, and 1080p at scale 2.
        for (const auto size : {QSize(1280, 678), QSize(960, 1040), QSize(960, 510)}) {
            user.resize(size);
            for (const auto& entry : views::allPages()) {
                user.showPage(qs(entry.name.key));
                QCOMPARE(user.window.size(), size);
                const auto where = fmt::format("{} at {}x{}: ", entry.name.key, size.width(), size.height());
                COMPARE_TEXT(where + join(clippedIn(user.window, size.height() < 600), "; "), where);
            }
        }
        // All the tabs fit, if need be in place of the groups' headings.
        int spare =
            user.find<QToolButton>("pinView").x() - user.find<QToolButton>("tab.sql").geometry().right();
        for (const auto* heading : user.find<QFrame>("pages").findChildren<QLabel*>()) {
            spare += heading->isVisible() ? heading->width() : 0;
        }
        QVERIFY2(spare >= 0, qPrintable(QString::number(spare)));
    }
};

FAULTLINE_TEST(LayoutTest)

} // namespace faultline::testing

#include "layout_test.moc"
