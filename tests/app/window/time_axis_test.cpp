#include "core/base/time_display.h"
#include "core/features/notes/notes.h"
#include "tests/driver/window_driver.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/job_history.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <QtWidgets>

namespace faultline::testing {

class TimeAxisTest : public QObject {
    Q_OBJECT

    /// Four days of n1 to n12 from Monday 2026-03-02. All of rack r2 loses power at minute 3000, and n1 logs
    /// an Xid at minute 5700.
    struct Session {
        Scratch scratch;
        WindowDriver user;
        plots::TimeAxis& axis = user.workspace.time();

        Session() {
            scratch.put(
                "bundle/messages",
                Syslog("n[1-12]", 4 * 24 * 60)
                    .crash("n[7-12]", 3000, 3120)
                    .say("n1", 5700, "kernel: NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.")
                    .text());
            scratch.put("bundle/topology.csv", topologyTable(12, 3, 6));
            user.drop(scratch / "bundle", "Failures");
        }
        plots::FigureView& plot(const char* name) { return user.find<plots::FigureView>(name); }
        QPoint at(const char* name, double minute) {
            return plot(name).positionOfX(secondsOf(atMinute(minute)));
        }
        void typeRange(const QString& text) {
            user.pressKeys(Qt::CTRL | Qt::Key_G);
            user.type(text);
            user.pressKeys(Qt::Key_Return);
        }
        /// Under the plot, on the row of flags.
        QPoint flagAt(double minute) {
            return {at("overview", minute).x(), plot("overview").canvas()->height() - 22};
        }
    };

    static double minutesOf(Duration length) { return secondsOf(length) / 60; }

private slots:
    void cleanup() { setDisplayZone({}); }

    void theWheelZoomsEveryPlotAroundTheMouseAndChangesNoResult() {
        Session session;
        auto& user = session.user;
        const auto verdicts = user.workspace.verdicts();
        const auto lines = user.workspace.lines().selection();
        const auto mouse = session.at("timeline", 3000);
        const double before = minutesOf(session.axis.shown()->length());
        WindowDriver::turnWheel(*session.plot("timeline").canvas(), mouse, 2);
        user.settle();
        VERIFY_NEAR(minutesOf(session.axis.shown()->length()), before * 0.75 * 0.75, 1);
        VERIFY_NEAR(session.at("timeline", 3000).x(), mouse.x(), 1);
        QVERIFY(session.at("overview", 0).x() < 0);
        user.showPage("Logs");
        QVERIFY(session.at("heat", 0).x() < 0);
        QVERIFY(user.workspace.verdicts() == verdicts && user.workspace.lines().selection() == lines);
        QCOMPARE(user.workspace.history().count(), 0);
    }

    void aDragPansAndStopsAtTheEndOfTheCase() {
        Session session;
        session.typeRange("2026-03-03 00:00 to 2026-03-04 00:00");
        session.user.sweep(session.plot("timeline"), session.at("timeline", 2400),
                           session.at("timeline", 1800), {});
        VERIFY_NEAR(minutesOf(session.axis.shown()->start - atMinute(0)), 1440 + 600, 10);
        QVERIFY(session.user.workspace.state() == views::ViewState());
        for (int drag = 0; drag < 6; ++drag) {
            session.user.sweep(session.plot("timeline"), {500, 60}, {100, 60}, {});
        }
        QVERIFY(session.axis.shown()->end == session.axis.whole()->end);
        VERIFY_NEAR(minutesOf(session.axis.shown()->length()), 1440, 0.01);
    }

    void typedRangesHaveAHistory() {
        Session session;
        session.typeRange("2026-03-04 01:30 to 04:00");
        QVERIFY(session.axis.shown() == Period(atMinute(2970), atMinute(3120)));
        session.typeRange("2026-03-03");
        session.typeRange("next week");
        VERIFY_CONTAINS(QToolTip::text().toStdString(), "is not a range of time");
        QVERIFY(session.axis.shown() == Period(atMinute(1440), atMinute(2880)));
        session.user.clickOn(session.user.find<QToolButton>("back"));
        QCOMPARE(session.user.find<QLineEdit>("timeRange").text(), "2026-03-04 01:30 to 04:00");
        session.user.clickOn(session.user.find<QToolButton>("back"));
        QVERIFY(!session.axis.zoom());
        session.user.clickOn(session.user.find<QToolButton>("forward"));
        session.user.clickOn(session.user.find<QToolButton>("selectShown"));
        QVERIFY(session.user.workspace.state().scope == Scope(atMinute(2970), atMinute(3120)));
    }

    void zoomingInCountsTheLinesInFinerBins() {
        Session session;
        session.user.showPage("Logs");
        session.typeRange("2026-03-02 10:00 to 13:00");
        COMPARE_TEXT(session.plot("overview").figure().title, "Lines in each 60 s, and failures");
        // The bins reach over four hours, in which twelve nodes each log every ten minutes.
        const auto& heat = std::get<HeatMap>(session.plot("heat").figure().body);
        QCOMPARE(heat.x.max - heat.x.min, 4 * 3600.0);
        VERIFY_NEAR(std::accumulate(heat.counts.begin(), heat.counts.end(), 0U), 12 * 24, 12);
        session.user.clickOn(session.user.find<QToolButton>("wholeTime"));
        COMPARE_TEXT(session.plot("overview").figure().title, "Lines in each 24 min, and failures");
    }

    void theCrosshairOfOnePlotShowsInTheOthers() {
        Session session;
        auto& strip = *session.plot("overview").canvas();
        const auto without = strip.grab().toImage();
        session.user.hover(*session.plot("timeline").canvas(), session.at("timeline", 2000));
        VERIFY_NEAR(minutesOf(session.axis.crosshair().value() - atMinute(0)), 2000, 12);
        const auto with = strip.grab().toImage();
        const auto place = session.plot("overview").positionOfX(secondsOf(*session.axis.crosshair()));
        QVERIFY(with.pixel(place) != without.pixel(place));
        QCOMPARE(with.pixel(place + QPoint(5, 0)), without.pixel(place + QPoint(5, 0)));
    }

    void notesIncidentsAndFaultsAreFlaggedAndAClickOpensThem() {
        Session session;
        auto& user = session.user;
        user.workspace.change([](Workbench& workbench, const Settings&) {
            keepNote(workbench.documents(),
                     {now(), {atMinute(1000), atMinute(1060)}, "<b>Chiller</b> swapped"});
        });
        user.settle();
        auto& strip = *session.plot("overview").canvas();
        user.hover(strip, session.flagAt(1000));
        VERIFY_CONTAINS(QToolTip::text().toStdString(), "&lt;b&gt;Chiller&lt;/b&gt; swapped");
        user.clickAt(strip, session.flagAt(3000));
        QCOMPARE(user.workspace.state().focus.outages.size(), 6U);
        user.clickAt(strip, session.flagAt(5700));
        COMPARE_TEXT(user.workspace.state().focus.name, "n1");
    }

    void timesShowInTheSitesZoneAndAreTypedInIt() {
        Session session;
        auto& user = session.user;
        user.workspace.set("display.zone", "America/Chicago");
        user.settle();
        // Minute 3000 is 02:00 UTC on March 4.
        VERIFY_CONTAINS(user.visibleText(), "2026-03-03 20:00:00 CST");
        QVERIFY(user.visibleText().find(" UTC") == std::string::npos);
        // As when another case is opened for a comparison.
        Workbench().ask({}, {});
        session.typeRange("2026-03-03 20:00 to 22:00");
        QVERIFY(session.axis.shown() == Period(atMinute(3000), atMinute(3120)));
    }

    void theZoomIsKeptInTheCase() {
        Session session;
        session.typeRange("2026-03-03");
        session.user.workspace.saveAs(session.scratch / "a.faultline");
        session.user.settle();
        session.user.workspace.open({});
        QVERIFY(!session.axis.shown());
        session.user.drop(session.scratch / "a.faultline");
        QVERIFY(session.axis.shown() == Period(atMinute(1440), atMinute(2880)));
    }

    void offsetsShowAsDaysAndNeverAs1970() {
        const Scratch scratch;
        std::string table = "node,start,end,cause\n";
        for (int failure = 1; failure <= 9; ++failure) {
            table += fmt::format("n{},{}.25,{}.5,GPU failure\n", failure, failure * 11, failure * 11);
        }
        WindowDriver user;
        user.workspace.file().import({scratch.put("failures.csv", table)}, {.offsetUnit = "d"});
        user.settle();
        user.showPage("Failures");
        user.find<QTabWidget>("digests").setCurrentIndex(1);
        user.settle();
        VERIFY_CONTAINS(user.visibleText(), "day 66 06:00:00");
        QVERIFY(user.visibleText().find("1970") == std::string::npos);
    }

    void aCaseOfOnlyJobsOrOnlySensorsHasTheAxisToo() {
        const Scratch scratch;
        WindowDriver user;
        user.drop(scratch.put("sacct.txt", JobHistory().kill("n3", 20).text()));
        VERIFY_CONTAINS(user.find<plots::FigureView>("overview").figure().title, "Jobs started in each");
        user.workspace.open({});
        user.drop(scratch.put("power.csv",
                              "time,node,power_w\n2026-03-02T00:00:00Z,n1,400\n2026-03-02T00:05:00Z,n1,410\n"
                              "2026-03-02T00:10:00Z,n1,405\n"));
        VERIFY_CONTAINS(user.find<plots::FigureView>("overview").figure().title, "Sensors reporting in each");
        QVERIFY(user.workspace.time().whole() == Period(atMinute(0), atMinute(10)));
    }

    void aPlotThatIsLostOnALongAxisOffersToZoomToItsData() {
        Session session;
        auto& user = session.user;
        user.drop(session.scratch.put("power.csv",
                                      "time,node,power_w\n2026-03-03T00:00:00Z,n1,400\n"
                                      "2026-03-03T00:30:00Z,n1,410\n2026-03-03T01:00:00Z,n1,405\n"),
                  "Telemetry");
        user.clickOn(user.find<QToolButton>("zoomToData"));
        QVERIFY(session.axis.shown()->has(atMinute(1440)) && session.axis.shown()->has(atMinute(1500)));
        QVERIFY(minutesOf(session.axis.shown()->length()) < 180);
    }
};

FAULTLINE_TEST(TimeAxisTest)

} // namespace faultline::testing

#include "time_axis_test.moc"
