#include "tests/driver/window_driver.h"
#include "tests/support/sensor_samples.h"
#include "tests/support/testing.h"
#include "views/pages/telemetry/telemetry_page.h"
#include "views/plots/colours.h"

#include <QtWidgets>

namespace faultline::testing {

class TelemetryPageTest : public QObject {
    Q_OBJECT

    struct Session {
        Scratch scratch;
        WindowDriver user;

        /// 8 nodes in 2 racks, for two days. Temperature follows power by 20 minutes, n6 runs hot, n2 fails,
        /// and nothing is measured from minute 2000 to 2400.
        void dropCluster() {
            stats::Random random(4);
            const auto load = drift(random, 600, 0.9);
            scratch.put("bundle/sensors.csv",
                        sensorTable("power (W),fan (RPM),temp (C)", 8, 2880, 5, [&](int node, int minute) {
                            if (minute >= 2000 && minute < 2400) {
                                return std::vector<double>(3, NAN);
                            }
                            return std::vector{
                                500 + (20 * load[(minute / 5) + 4]), 9000.0,
                                random.normal(50 + load[minute / 5] + (node == 6 ? 9 : 0), 0.2)};
                        }));
            scratch.put("bundle/messages", Syslog("n[1-8]", 2880).crash("n2", 600, 720).text());
            scratch.put("bundle/topology.csv", topologyTable(8, 4, 4));
            user.drop(scratch / "bundle", "Telemetry");
            user.showPage("Telemetry");
            settle();
        }
        void settle() {
            user.settle();
            waitWhile([&] { return !user.find<views::TelemetryPage>().isIdle(); });
        }
        void show(telemetry::SheetRequest::View view) {
            user.find<QTabBar>("telemetryViews").setCurrentIndex(static_cast<int>(view));
            settle();
        }
        plots::FigureView& plot(const char* name) { return user.find<plots::FigureView>(name); }
        /// The pixels of the power's line in the column at this minute.
        int inkAt(double minute) {
            const auto picture = plot("traces").canvas()->grab().toImage();
            const int x = plot("traces").positionOfX(secondsOf(atMinute(minute))).x();
            const auto ink = plots::Colours::of(QApplication::palette()).of(Tone::plain).rgb();
            int count = 0;
            // The first lane's, since the others have the same ink.
            const auto lanes = std::ssize(std::get<Traces>(plot("traces").figure().body).content->lanes);
            for (int y = 0; y < picture.height() / lanes; ++y) {
                count += picture.pixel(x, y) == ink ? 1 : 0;
            }
            return count;
        }
    };

private slots:
    void seriesFollowTheLevelTheFocusAndTheBrush() {
        Session session;
        session.dropCluster();
        auto& traces = session.plot("traces");
        QCOMPARE(std::get<Traces>(traces.figure().body).content->marks.size(), 1U);
        QVERIFY(session.inkAt(1500) > 0);
        QCOMPARE(session.inkAt(2200), 0);

        session.user.choose("telemetry.level", "rack");
        session.settle();
        VERIFY_CONTAINS(traces.figure().title, "r1, by 5 min");
        session.user.workspace.setFocus(session.user.node("n6"));
        session.settle();
        VERIFY_CONTAINS(traces.figure().title, "r2, by 5 min");
        QVERIFY(std::get<Traces>(traces.figure().body).content->marks.empty());

        session.user.sweep(traces, traces.positionOfX(secondsOf(atMinute(500))),
                           traces.positionOfX(secondsOf(atMinute(1000))));
        session.settle();
        VERIFY_NEAR(std::get<Traces>(traces.figure().body).x.min, secondsOf(atMinute(500)), 600);
    }

    void aSpikeOfOneSampleInTwentyThousandIsDrawn() {
        Session session;
        session.user.drop(session.scratch.put("a.csv", sensorTable("power", 1, 20'000, 1,
                                                                   [](int, int minute) {
                                                                       return std::vector{
                                                                           minute == 12'345 ? 900.0 : 100.0};
                                                                   })),
                          "Telemetry");
        session.settle();
        session.user.choose("telemetry.resolution_s", "60 s");
        session.settle();
        QVERIFY(std::max({session.inkAt(12'320), session.inkAt(12'345), session.inkAt(12'370)}) > 200);
        QCOMPARE(session.inkAt(5000), 2);
    }

    void aCellOpensItsScatterAndItsLag() {
        Session session;
        session.dropCluster();
        session.show(telemetry::SheetRequest::View::matrix);
        VERIFY_CONTAINS(session.plot("lags").figure().title, "temp follows power by 20 min");
        auto& cells = session.plot("coefficients");
        const auto powerAndFan = cells.positionOfKey(1).value();
        session.user.press(cells, powerAndFan);
        session.user.release(cells, powerAndFan);
        session.settle();
        VERIFY_CONTAINS(session.plot("scatter").figure().absence, "fan is constant");
    }

    void theOtherTabsShowTheirPartOrSayWhyNot() {
        Session session;
        session.dropCluster();
        using enum telemetry::SheetRequest::View;
        session.show(distributions);
        QCOMPARE(std::get<Chart>(session.plot("betweenParts").figure().body).series.at(0).points.size(), 1U);
        session.show(workload);
        VERIFY_CONTAINS(session.plot("dailyCpuTime").figure().absence, "sacct");
        session.show(events);
        VERIFY_CONTAINS(session.plot("ranks").figure().legend.at(0).label, "info");
        session.show(failures);
        COMPARE_TEXT(session.user.cell("beforeFailures", "temp", "failures"), "1");
        session.show(peers);
        session.user.choose("metric", "temp");
        session.settle();
        COMPARE_TEXT(session.user.cell("standings", "n6", "finding"), "Hot");
        session.user.click("peers", session.user.node("n6"));
        QVERIFY(session.user.workspace.focus() == Ref(session.user.node("n6")));
    }

    void theDemoHasAHotNodeAndACappedOne() {
        Session session;
        session.user.trigger("demo");
        session.user.showPage("Telemetry");
        session.show(telemetry::SheetRequest::View::peers);
        COMPARE_TEXT(session.user.cell("standings", "gb088", "finding"), "Less power");
        session.user.choose("metric", "gpu_temp");
        session.settle();
        COMPARE_TEXT(session.user.cell("standings", "gb152", "finding"), "Hot");
    }
};

FAULTLINE_TEST(TelemetryPageTest)

} // namespace faultline::testing

#include "telemetry_page_test.moc"
