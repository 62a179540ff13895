#include "core/base/text.h"
#include "core/features/correlation/feature.h"
#include "tests/driver/window_driver.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "views/pages/logs/line_list.h"

#include <QtWidgets>

namespace faultline::testing {

class FailuresPageTest : public QObject {
    Q_OBJECT

    /// 24 nodes in 4 racks, for three days from a Monday. Rack r2 goes dark at minute 600, n1 and n2 panic
    /// 5 minutes apart on Tuesday, and n20 is silent for 70 minutes with no boot.
    struct Session {
        Scratch scratch;
        WindowDriver user;

        Session() {
            Syslog log("n[1-24]", 4320);
            log.crash("n[7-12]", 600, 720).mute("n20", 3000, 3060);
            log.say("n1", 2001, "kernel: Kernel panic - not syncing: first").crash("n1", 2001, 2100);
            log.say("n2", 2006, "kernel: Kernel panic - not syncing: second").crash("n2", 2006, 2100);
            scratch.put("bundle/messages", log.text());
            scratch.put("bundle/topology.csv", topologyTable(24, 3, 6));
            scratch.put("bundle/sacct.txt", "JobID|User|State|Start|End|NodeList\n7|ann|COMPLETED|2026-03-"
                                            "02T20:00:00|2026-03-03T02:00:00|n[13-16]\n");
            user.drop(scratch / "bundle");
            user.showPage("Failures");
        }

        plots::FigureView& plot(const char* name) { return user.find<plots::FigureView>(name); }
        const failures::Reliability& found() const {
            return *correlation::correlationFor(user.workspace.request())->reliability;
        }
        void clickKey(const char* name, std::uint32_t key) {
            const auto position = plot(name).positionOfKey(key).value();
            user.press(plot(name), position);
            user.release(plot(name), position);
        }
        /// The nodes whose bars are marked in the timeline.
        std::string marked() {
            std::vector<std::string> names;
            for (const auto& bar : std::get<Lanes>(plot("timeline").figure().body).bars) {
                if (bar.marked) {
                    names.push_back(user.workspace.snapshot().name(bar.item.ref));
                }
            }
            return join(names, " ");
        }
        void overrule(const QString& label) {
            auto* menu = user.find<QToolButton>("overrule").menu();
            emit menu->aboutToShow();
            for (auto* action : menu->actions()) {
                if (action->text().startsWith(label) && action->isEnabled()) {
                    action->trigger();
                }
            }
            user.settle();
        }
        void type(const char* setting, const char* value) {
            auto& field = user.find<QLineEdit>(setting);
            field.selectAll();
            QTest::keyClicks(&field, value);
            QTest::keyClick(&field, Qt::Key_Return);
            user.settle();
        }
    };

private slots:

    void everyPlotShowsTheFailuresAndThePValuesFollow() {
        Session session;
        const auto& lanes = std::get<Lanes>(session.plot("timeline").figure().body);
        QCOMPARE(lanes.rows.size(), 24U);
        QCOMPARE(lanes.bars.size(), 9U);
        QCOMPARE(lanes.backdrop.size(), 4U);
        QCOMPARE(std::ranges::count(lanes.bars, Tone::warning, &Lanes::Bar::tone), 6);
        const auto& room = std::get<CellMap>(session.plot("room").figure().body);
        QCOMPARE(std::ranges::count(room.rows.at(1).cells, 1U, &Cell::count), 6);
        QCOMPARE(std::get<Grid>(session.plot("week").figure().body).cells.at(10).count, 6U);
        // 15 pairs in the rack, and one more.
        const auto text =
            session.user.find<QTextBrowser>("rates").toPlainText().replace(QChar::Nbsp, ' ').toStdString();
        VERIFY_CONTAINS(text, "Pairs within 15 min 16 (chance 0.2, p 0.001)");
        VERIFY_CONTAINS(session.user.visibleText(), "6 nodes, all of r");
        QVERIFY(session.user.window.minimumSizeHint().height() <= 680);
    }

    void aClickInAnyPlotMarksInAllAndFiltersNothing() {
        Session session;
        // Tuesday from 09:00.
        session.clickKey("week", 24 + 9);
        COMPARE_TEXT(session.marked(), "n1 n2");
        VERIFY_CONTAINS(session.user.visibleText(), "not syncing: second");
        // Of one rack, up to 10 s apart: the third row.
        session.clickKey("pairs", 2 * 7);
        COMPARE_TEXT(session.marked(), "n7 n8 n9 n10 n11 n12");
        QCOMPARE(std::get<Grid>(session.plot("week").figure().body).marked, std::vector{10U});
        auto& between = session.plot("between");
        session.user.sweep(between, between.positionOfX(2.1), between.positionOfX(2.9));
        COMPARE_TEXT(session.marked(), "n1 n2");
        session.user.click("room", session.user.node("n20"));
        COMPARE_TEXT(session.marked(), "n20");
        QVERIFY(session.user.workspace.state().scope == Scope());
    }

    void anOutageOpensItsLastLinesInTheLogs() {
        Session session;
        session.clickKey("timeline", 7);
        COMPARE_TEXT(session.user.workspace.state().focus.name, "n2");
        session.user.showPage("Logs");
        auto& lines = session.user.find<views::LineList>("lines");
        const auto& log = *logFor(session.user.workspace.request());
        VERIFY_CONTAINS(log.snapshot->quote(log.evidence(lines.current().value())).text,
                        "not syncing: second");
        session.user.find<QPushButton>("narrow").click();
        session.user.settle();
        VERIFY_CONTAINS(join(lines.visibleLines(), "|"), "not syncing: second");
        COMPARE_TEXT(join(session.user.workspace.state().scope.nodes, ","), "n2");
    }

    void aBrushSelectsInAllThePlotsAndInventsNoSilence() {
        Session session;
        auto& timeline = session.plot("timeline");
        session.user.sweep(timeline, timeline.positionOfX(secondsOf(atMinute(1900))),
                           timeline.positionOfX(secondsOf(atMinute(2300))));
        QCOMPARE(session.found().shown.size(), 2U);
        QCOMPARE(std::get<Grid>(session.plot("week").figure().body).cells.at(10).count, 0U);
        VERIFY_CONTAINS(session.user.visibleText(), "Too few failures");
        session.user.trigger("clearSelection");

        auto& room = session.plot("room");
        session.user.sweep(room, room.positionOf(session.user.node("n7")).value(),
                           room.positionOf(session.user.node("n15")).value());
        COMPARE_TEXT(join(session.user.workspace.state().scope.nodes, ","), "n7,n8,n9,n13,n14,n15");
        QCOMPARE(session.found().shown.size(), 3U);
        session.user.showPage("Logs");
        QCOMPARE(std::get<HeatMap>(session.plot("heat").figure().body).rows.size(), 6U);
    }

    void theSlidersRecomputeTheOutagesAndTheIncidents() {
        Session session;
        auto& incidents = session.user.find<views::TableView>("incidents");
        QCOMPARE(incidents.model().rowCount(), 2);
        session.type("correlation.window_min", "2");
        QCOMPARE(incidents.model().rowCount(), 1);
        session.type("failures.silence", "8");
        QCOMPARE(session.found().shown.size(), 8U);
    }

    void theEngineerOverrulesAndAllFollows() {
        Session session;
        auto& user = session.user;
        user.find<views::TableView>("incidents").grid().selectRow(0);
        user.settle();
        COMPARE_TEXT(session.marked(), "n7 n8 n9 n10 n11 n12");
        session.overrule("Normal");
        QCOMPARE(session.found().failures.size(), 3U);
        QCOMPARE(user.find<views::TableView>("incidents").model().rowCount(), 1);
        user.workspace.history().undo();
        user.settle();
        QCOMPARE(session.found().failures.size(), 9U);

        user.workspace.setScope({atMinute(1990), atMinute(2010), {"n1"}});
        session.overrule("The selected time");
        user.trigger("clearSelection");
        QCOMPARE(session.found().failures.size(), 8U);
        session.overrule("Take back");
        QCOMPARE(session.found().failures.size(), 9U);
    }

    void aTableAloneFillsThePageAndSaysWhatItLacks() {
        const Scratch scratch;
        std::string table = "node,start,end,cause\n";
        for (int failure = 1; failure <= 6; ++failure) {
            table += fmt::format("n{0},2026-03-0{0}T10:00:00Z,2026-03-0{0}T12:00:00Z,GPU failure\n", failure);
        }
        WindowDriver user;
        user.drop(scratch.put("failures.csv", table), "Failures");
        QCOMPARE(std::get<Lanes>(user.find<plots::FigureView>("timeline").figure().body).bars.size(), 6U);
        QCOMPARE(std::get<Chart>(user.find<plots::FigureView>("overview").figure().body)
                     .series.at(0)
                     .points.size(),
                 6U);
        VERIFY_CONTAINS(user.visibleText(), "no topology");
        VERIFY_CONTAINS(user.visibleText(), "no jobs");
    }

    void theDemoHasEveryKindOfIncident() {
        WindowDriver user;
        user.trigger("demo");
        user.showPage("Failures");
        const auto text = user.visibleText();
        for (const auto* sentence :
             {"18 nodes, all of rack6", "oss1 went down, and 7 nodes followed", "5 nodes of job"}) {
            VERIFY_CONTAINS(text, sentence);
        }
        const auto& lanes = std::get<Lanes>(user.find<plots::FigureView>("timeline").figure().body);
        QCOMPARE(lanes.bands.size(), 1U);
        COMPARE_TEXT(user.workspace.snapshot().name(
                         correlation::correlationFor(user.workspace.request())->hotspots.at(0).subject),
                     "rack12-c2");
        QCOMPARE(lanes.links.size(), 7U + 3U);
    }
};

FAULTLINE_TEST(FailuresPageTest)

} // namespace faultline::testing

#include "failures_page_test.moc"
