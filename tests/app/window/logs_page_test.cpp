#include "core/base/text.h"
#include "core/features/correlation/feature.h"
#include "tests/driver/window_driver.h"
#include "tests/support/log_samples.h"
#include "tests/support/testing.h"
#include "views/pages/logs/clock_dialog.h"
#include "views/pages/logs/context_dialog.h"
#include "views/pages/logs/line_list.h"

#include <QtWidgets>

namespace faultline::testing {

class LogsPageTest : public QObject {
    Q_OBJECT

    /// 20,000 ticks from n1 to n4, and an Xid 79 on n3 at second 12,000.
    struct Session {
        Scratch scratch;
        WindowDriver user;

        Session() {
            scratch.put("bundle/messages", syslogOf(20'000));
            scratch.put("bundle/n3/dmesg", "[Sun Mar  1 03:20:00 2026] NVRM: Xid (PCI:0000:3b:00): 79, "
                                           "<b>GPU</b> has fallen off the bus.\n");
            scratch.put("bundle/racks.csv", "node,rack\nn1,r1\nn2,r1\nn3,r2\nn4,r2\n");
            user.drop(scratch / "bundle", "Logs");
        }
        views::LineList& lines() { return user.find<views::LineList>("lines"); }
        void clickLine(std::size_t place) {
            QTest::mouseClick(lines().viewport(), Qt::LeftButton, {}, lines().positionOf(place));
            user.settle();
        }
        void clickCell(const char* table, int row, int column) {
            auto& grid = user.find<views::TableView>(table).grid();
            QTest::mouseClick(grid.viewport(), Qt::LeftButton, {},
                              grid.visualRect(grid.model()->index(row, column)).center());
            user.settle();
        }
        void press(const char* button) {
            user.find<QAbstractButton>(button).click();
            user.settle();
        }
        void type(const char* edit, const QString& text) {
            auto& field = user.find<QLineEdit>(edit);
            field.selectAll();
            QTest::keyClicks(&field, text);
            QTest::keyClick(&field, Qt::Key_Return);
            user.settle();
        }
    };
    static double secondsAt(int second) { return secondsOf(parseTime("2026-03-01").value()) + second; }

private slots:

    void droppedLogsOpenOnTheirPageAndScrollToTheLastLine() {
        Session session;
        QCOMPARE(session.lines().count(), 20'001U);
        COMPARE_TEXT(session.lines().visibleLines().at(0), "cron[7]: tick 0");
        QTest::keyClick(&session.lines(), Qt::Key_End);
        session.user.settle();
        COMPARE_TEXT(session.lines().visibleLines().back(), "cron[7]: tick 19999");
        COMPARE_TEXT(session.user.workspace.state().focus.name, "n4");
        QTest::keyClick(&session.lines(), Qt::Key_Up, Qt::ShiftModifier);
        session.lines().actions().at(0)->trigger();
        COMPARE_TEXT(QApplication::clipboard()->text().toStdString(),
                     syslogLine(19'998, "n3", "cron[7]: tick 19998") +
                         syslogLine(19'999, "n4", "cron[7]: tick 19999"));
        QVERIFY(session.user.window.minimumSizeHint().width() <= 1366);
    }

    void aLongLogShowsBeforeItsOutagesAreFound() {
        const Scratch scratch;
        WindowDriver user;
        user.settle();
        std::vector<bool> lacked;
        connect(&user.workspace, &views::Workspace::verdictsChanged, this, [&] {
            lacked.push_back(!user.workspace.verdicts()->pending.empty());
            user.workspace.setFocus(user.node("n1"));
        });
        user.drop(scratch.put("messages",
                              syslogOf(510'000) + syslogLine(520'000, "n1", "kernel: Linux version 6.8")));
        QVERIFY(lacked.front() && !lacked.back());
        QVERIFY(!correlation::correlationFor(user.workspace.request())->outages().all.empty());
        user.workspace.disconnect(this);
    }

    void brushingTheOverviewSelectsTimeInOneUndoableStep() {
        Session session;
        auto& user = session.user;
        auto& overview = user.find<plots::FigureView>("overview");
        user.sweep(overview, overview.positionOfX(secondsAt(11'000)),
                   overview.positionOfX(secondsAt(13'000)));
        // A pixel is some 25 s.
        VERIFY_NEAR(session.lines().count(), 2000, 80);
        VERIFY_CONTAINS(user.cell("templates", "×", "text") + user.cell("templates", "×", "trend"),
                        "fallen off the bus.new");

        user.pressKeys(Qt::ALT | Qt::Key_Home);
        user.sweep(overview, overview.positionOfX(secondsAt(12'000)), overview.positionOfX(secondsAt(4000)));
        VERIFY_NEAR(secondsOf(user.workspace.state().scope.since.value()), secondsAt(3000), 80);
        user.workspace.history().undo();
        user.workspace.history().undo();
        user.settle();
        QCOMPARE(session.lines().count(), 20'001U);
    }

    void brushingTheHeatMapSelectsNodesAndTime() {
        Session session;
        auto& user = session.user;
        auto& heat = user.find<plots::FigureView>("heat");
        const auto corner = [&](const char* node, int second) {
            return QPoint(heat.positionOfX(secondsAt(second)).x(), heat.positionOf(user.node(node))->y());
        };
        user.sweep(heat, corner("n3", 10'000), corner("n4", 18'000));
        COMPARE_TEXT(join(user.workspace.state().scope.nodes, ","), "n3,n4");
        VERIFY_NEAR(session.lines().count(), 4000, 120);
        // The first only zooms out.
        QTest::mouseDClick(heat.canvas(), Qt::LeftButton, {}, corner("n3", 12'000));
        user.settle();
        VERIFY_NEAR(session.lines().count(), 4000, 120);
        QTest::mouseDClick(heat.canvas(), Qt::LeftButton, {}, corner("n3", 12'000));
        user.settle();
        QCOMPARE(session.lines().count(), 10'001U);
    }

    void theSearchBoxFindsAnXidByItsNumber() {
        Session session;
        session.user.drop(
            session.scratch.put(
                "later/messages",
                syslogLine(50, "79", "cron[7]: a node with a number for a name") +
                    syslogLine(60, "n1",
                               "kernel: NVRM: Xid (PCI:0000:3b:00): 13, pid=79, Graphics Exception")),
            "Overview");
        session.user.pressKeys(QKeySequence::Find);
        session.user.type("xid 79");
        session.user.pressKeys(Qt::Key_Return);
        QCOMPARE(session.lines().count(), 1U);
        VERIFY_CONTAINS(session.lines().visibleLines().at(0), "fallen off the bus");
    }

    void aFileShowsItsOwnLinesThoughAnotherHoldsThemToo() {
        Session session;
        session.user.drop(session.scratch.put("later/first-hour", syslogOf(3600)), "Logs");
        QCOMPARE(session.lines().count(), 20'001U);
        session.user.choose("lineFile", "later/first-hour");
        QCOMPARE(session.lines().count(), 3600U);
        session.user.choose("lineFile", "bundle/n3/dmesg");
        QCOMPARE(session.lines().count(), 1U);
        session.user.pressKeys(QKeySequence::Undo);
        QCOMPARE(session.lines().count(), 3600U);
    }

    void theFiltersNarrowTheLines() {
        Session session;
        session.type("lineText", "TICK 1999");
        QCOMPARE(session.lines().count(), 11U);
        session.press("regex");
        session.type("lineText", "tick 1999.$");
        QCOMPARE(session.lines().count(), 10U);
        session.type("lineText", "tick (");
        QCOMPARE(session.lines().count(), 10U);
        session.user.choose("rack", "r1");
        QCOMPARE(session.lines().count(), 4U);
        session.user.trigger("clearSelection");
        session.type("lineNodes", "n[2-3]");
        session.user.choose("severity", "error");
        QCOMPARE(session.lines().count(), 1U);
    }

    void aLongHostlistIsShownByItsCount() {
        Session session;
        auto& user = session.user;
        const auto& field = user.find<QLineEdit>("lineNodes");
        user.workspace.setScope({.nodes = {"n1", "n2"}});
        QCOMPARE(field.text(), "n[1-2]");
        Scope scope;
        for (int odd = 1; odd < 200; odd += 2) {
            scope.nodes.push_back("n" + std::to_string(odd));
        }
        user.workspace.setScope(scope);
        user.settle();
        QCOMPARE(field.text(), "");
        QCOMPARE(field.placeholderText(), "100 nodes");
        QVERIFY(std::ranges::any_of(user.window.findChildren<QToolButton*>(), [](const QToolButton* chip) {
            return chip->text().startsWith("100 nodes: n[1,3,5,");
        }));
        user.trigger("clearSelection");
        QCOMPARE(field.placeholderText(), "all, or a hostlist");
    }

    void oneClickHidesATemplateAndTheCaseRemembers() {
        Session session;
        auto& user = session.user;
        session.clickCell("templates", 1, 1);
        QCOMPARE(session.lines().count(), 1U);
        session.clickCell("templates", 1, 1);
        QCOMPARE(session.lines().count(), 20'001U);
        session.clickCell("templates", 0, 0);
        QCOMPARE(session.lines().count(), 1U);

        session.clickLine(0);
        VERIFY_CONTAINS(user.visibleText(), "dmesg:1  ·  Xid 79");
        VERIFY_CONTAINS(user.visibleText(), "Its log shows Xid 79");
        session.press("bookmark");
        auto& note = user.find<QInputDialog>();
        note.setTextValue("<i>RMA</i> this");
        note.accept();
        user.workspace.saveAs(session.scratch / "c.faultline");
        user.settle();
        user.workspace.exportReport(session.scratch / "r.html", {}, true);
        user.settle();
        const auto html = readFile(session.scratch / "r.html");
        VERIFY_CONTAINS(html, "&lt;i&gt;RMA&lt;/i&gt; this");
        VERIFY_CONTAINS(html, "The selection holds 1 line: 1 template hidden");
        QVERIFY(!contains(html, "<b>GPU"));
        user.workspace.flush();

        WindowDriver other;
        other.drop(session.scratch / "c.faultline");
        QCOMPARE(other.find<views::LineList>("lines").count(), 1U);
        other.find<QTabWidget>("digests").setCurrentIndex(2);
        COMPARE_TEXT(other.cell("bookmarks", "<i>RMA</i> this", "line"), "1");
    }

    void theLinesAroundALineIgnoreTheFilters() {
        Session session;
        session.user.choose("severity", "error");
        session.clickLine(0);
        session.press("around");
        auto& around = session.user.find<views::LineList>("context");
        QCOMPARE(around.count(), 5001U);
        VERIFY_CONTAINS(join(around.visibleLines(), "|"), "tick 11998|NVRM: Xid");
        session.user.find<QComboBox>("among").setCurrentIndex(2);
        QCOMPARE(around.count(), 20'001U);
    }

    void aLogIsShiftedAndReadInAnotherZone() {
        Session session;
        auto& user = session.user;
        user.choose("severity", "error");
        session.clickLine(0);
        session.press("clocks");
        user.find<QComboBox>("zone").setCurrentText("Mars/Olympus");
        user.find<views::ClockDialog>().accept();
        VERIFY_CONTAINS(user.takeError(), "unknown time zone");
        user.find<QComboBox>("zone").setCurrentText("Europe/Paris");
        user.find<QLineEdit>("shift").setText("-5m");
        user.find<views::ClockDialog>().accept();
        user.settle();
        const auto selection = user.workspace.lines().selection();
        COMPARE_TEXT(formatTime(selection->log().time(selection->rows[0]).value()), "2026-03-01T02:15:00Z");
        COMPARE_TEXT(selection->log().snapshot->name(selection->log().node(selection->rows[0])), "n3");
    }

    void theSelectedLinesAreSaved() {
        Session session;
        session.type("lineText", "tick 19999");
        session.user.withFileDialog(session.scratch / "some.log",
                                    [&] { session.user.find<QAbstractButton>("saveLines").click(); });
        COMPARE_TEXT(readFile(session.scratch / "some.log"), syslogLine(19'999, "n4", "cron[7]: tick 19999"));
    }

    void theConsoleAnswersRefusesAndCancels() {
        Session session;
        auto& user = session.user;
        user.showPage("SQL");
        auto& editor = user.find<QPlainTextEdit>("sql");
        editor.setPlainText("SELECT node, count(*) AS n FROM events GROUP BY node");
        session.press("runSql");
        COMPARE_TEXT(user.cell("sqlResult", "n3", "n"), "5,001");
        editor.setPlainText("DELETE FROM sources");
        session.press("runSql");
        VERIFY_CONTAINS(user.visibleText(), "read-only");
        editor.setPlainText("SELECT count(*) FROM events a, events b, events c");
        user.find<QAbstractButton>("runSql").click();
        session.press("cancelSql");
        VERIFY_CONTAINS(user.visibleText(), "Cancelled");
        QVERIFY(!user.find<QAbstractButton>("cancelSql").isEnabled());
        auto& examples = user.find<QComboBox>("examples");
        for (int example = 0; example < examples.count(); ++example) {
            user.choose("examples", examples.itemText(example));
            QVERIFY(user.find<views::TableView>("sqlResult").model().rowCount() > 0);
            VERIFY_CONTAINS(user.find<QLabel>("sqlStatus").text().toStdString(), " in ");
        }
    }
};

FAULTLINE_TEST(LogsPageTest)

} // namespace faultline::testing

#include "logs_page_test.moc"
