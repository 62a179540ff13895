#include "tests/support/sensor_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class TelemetryAnswersTest : public QObject {
    Q_OBJECT

    static Value ofRealFile(const std::string& name, const std::string& level = "system") {
        return runProgram({"telemetry", realFile("telemetry/" + name), "--level", level, "--resolution", "5m",
                           "--format", "json"})
            .json();
    }

private slots:
    void theVerbTheReportAndSqlTellOneStory() {
        const Scratch scratch;
        scratch.put("in/a.csv", sensorTable("power (W),temp (C)", 2, 150, 5, [](int node, int minute) {
                        const double load = minute * minute % 70;
                        return std::vector{(100.0 * node) + load, 90 - (load / 2)};
                    }));
        const std::string saved = scratch / "a.faultline";
        QCOMPARE(runProgram({"import", saved, scratch / "in"}).status, 0);
        VERIFY_CONTAINS(runProgram({"telemetry", saved}).out, "2 metrics of the system, in bins of 5 min.");
        const auto pair =
            runProgram({"telemetry", saved, "--format", "json"}).json()["correlations"].items().at(0);
        VERIFY_NEAR(pair["r"], -1, 1e-12);
        VERIFY_NEAR(pair["n"], 30, 0);
        VERIFY_CONTAINS(runProgram({"telemetry", saved, "--series", "--format", "csv"}).out,
                        "2026-03-02T00:05:00Z,system,350,77.5");
        VERIFY_CONTAINS(runProgram({"telemetry", saved, "--level", "node", "--pairs", "power"}).out,
                        "the median r of 1 pair is 1.00");
        VERIFY_CONTAINS(
            runProgram(
                {"sql", saved,
                 "SELECT count(*), min(value) FROM samples WHERE component = 'n2' AND metric = 'power'",
                 "--format", "csv"})
                .out,
            "30,200");
        VERIFY_CONTAINS(runProgram({"sql", saved, "SELECT sum(samples) FROM sensors"}).out, "120");
        QCOMPARE(runProgram({"report", saved, "-o", scratch / "report.html"}).status, 0);
        VERIFY_CONTAINS(readFile(scratch / "report.html"), "2 metrics of the system");

        for (const auto& [option, value, message] :
             {std::tuple("--level", "shelf", "The levels are system, node"),
              {"--resolution", "fine", "--resolution must be"},
              {"--resolution", "1ms", "a coarser resolution"},
              {"--metric", "watts", "There are: power, temp"},
              {"--pairs", "power", "needs a --level"}}) {
            const auto run = runProgram({"telemetry", saved, option, value});
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, message);
        }
        VERIFY_CONTAINS(runProgram({"telemetry", scratch.put("topology.csv", topologyTable(4, 1, 2))}).err,
                        "there are no sensors");
    }

    NEEDS_REAL_FILES void noconasPowerFollowsItsLoad() {
        const auto found = ofRealFile("ttu_nocona_2021-06-17.csv");
        QCOMPARE(found["metrics"].items().size(), 5U);
        VERIFY_NEAR(entryOf(found["metrics"], "metric", "mem_usage")["sensors"], 240, 0);
        VERIFY_NEAR(pairOf(found["correlations"], "power", "cpu_usage")["r"], 0.585, 0.0005);
        // Its constant sensors are those of idle memory, and of processors at their cap of 800.
        QVERIFY(found["stuck_sensors"].items().empty());
        // It draws 427 at 59% load, as do dozens of nodes at 55%.
        QVERIFY(entryOf(found["unlike_peers"], "component", "cpu-24-54").isNull());
    }

    NEEDS_REAL_FILES void quanahsBlankRowsStayGaps() {
        const auto found = ofRealFile("ttu_quanah_2019-09-20.csv.gz");
        QCOMPARE(found["metrics"].items().size(), 10U);
        // Of 149 rows, 74 are blank and one is cut.
        VERIFY_NEAR(pairOf(found["correlations"], "Power_Usage", "CPU1_Temp")["n"], 74, 0);
        // Every reading of its power is 0.
        QCOMPARE(found["stuck_sensors"].items().size(), 1U);
        COMPARE_TEXT(entryOf(found["stuck_sensors"], "component", "10.101.2.54")["kind"].text(), "zero");
        QVERIFY(entryOf(found["unlike_peers"], "component", "10.101.2.54").isNull());
    }

    NEEDS_REAL_FILES void harvardsDumpsAndNvidiasCsvAreRead() {
        VERIFY_NEAR(entryOf(ofRealFile("harvard_ipmi_sdr_2025-05-29.tar.gz")["metrics"], "metric",
                            "Sys Power")["sensors"],
                    1689, 0);
        const auto draw = ofRealFile("nvidia_power_output.txt")["metrics"].items().at(0);
        COMPARE_TEXT(draw["metric"].text() + " " + draw["unit"].text(), "power.draw W");
        VERIFY_NEAR(draw["min"], 16.48, 0);
    }
};

FAULTLINE_TEST(TelemetryAnswersTest)

} // namespace faultline::testing

#include "telemetry_answers_test.moc"
