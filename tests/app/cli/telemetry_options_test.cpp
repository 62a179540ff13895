#include "core/base/text.h"
#include "tests/support/sensor_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

/// What the options and settings of `faultline telemetry` change, as docs/telemetry.md describes it.
class TelemetryOptionsTest : public QObject {
    Q_OBJECT

    static Run telemetry(const Files& files, std::vector<std::string> options) {
        const Scratch scratch;
        for (const auto& [name, content] : files) {
            scratch.put(name, content);
        }
        options.insert(options.begin(), {"telemetry", scratch.path()});
        return runProgram(options);
    }
    static Value json(const std::string& table, std::vector<std::string> options = {}) {
        options.insert(options.end(), {"--format", "json"});
        return telemetry({{"a.csv", table}}, options).json();
    }
    /// The rows of --series, with | between them.
    static std::string series(const Files& files, std::vector<std::string> options) {
        options.insert(options.end(), {"--series", "--format", "csv"});
        const auto run = telemetry(files, options);
        if (run.status != 0) {
            return run.err;
        }
        const auto& csv = run.out;
        return QString::fromStdString(csv.substr(csv.find("\n2026")))
            .simplified()
            .replace(' ', '|')
            .toStdString();
    }

    /// 12 nodes for 10 hours at one load: 60 °C and 500 W, give or take a little. n3 is off by this much.
    static std::string fleetWith(double hotter, double morePower) {
        return sensorTable("cpu_util (%),temp (C),power (W)", 12, 600, 5, [&](int node, int minute) {
            const double load = minute / 5 % 10;
            return std::vector{50 + load, 60 + (load / 2) + (node * 0.02) + (node == 3 ? hotter : 0),
                               500 + load + (node * 0.2) + (node == 3 ? morePower : 0)};
        });
    }
    /// "n3 hot"
    static std::string unlikePeers(const std::string& table, const std::string& setting = {}) {
        const auto result = setting.empty() ? json(table) : json(table, {"--set", setting});
        std::vector<std::string> all;
        for (const auto& entry : result["unlike_peers"].items()) {
            all.push_back(entry["component"].text() + " " + entry["finding"].text());
        }
        return result["metrics"].items().size() == 3 ? join(all, ", ") : "(no result)";
    }

private slots:
    void aMetricIsAveragedUnlessItIsNamedAsSummed() {
        const Files files{{"a.csv", sensorTable("flow", 3, 10, 5, [](int node, int minute) {
                               return std::vector{(10.0 * node) + minute};
                           })}};
        COMPARE_TEXT(series(files, {"--as", "sensors"}),
                     "2026-03-02T00:00:00Z,system,20|2026-03-02T00:05:00Z,system,25");
        COMPARE_TEXT(series(files, {"--as", "sensors", "--set", "telemetry.summed=other,flow"}),
                     "2026-03-02T00:00:00Z,system,60|2026-03-02T00:05:00Z,system,75");
    }

    void theSelectionTheLevelAndTheResolutionShapeTheSeries() {
        // Node k draws 100 k + the minute, so the mean of the minutes 0 and 5 is 100 k + 2.5.
        const Files files{
            {"a.csv", sensorTable("power (W)", 4, 20, 5,
                                  [](int node, int minute) { return std::vector{(100.0 * node) + minute}; })},
            {"topology.csv", "node,rack\nn1,r1\nn2,r1\nn3,r2\nn4,r2\n"}};
        COMPARE_TEXT(series(files, {"--resolution", "10m"}),
                     "2026-03-02T00:00:00Z,system,1010|2026-03-02T00:10:00Z,system,1050");
        COMPARE_TEXT(series(files, {"--resolution", "10m", "--level", "rack", "--rack", "r2"}),
                     "2026-03-02T00:00:00Z,r2,705|2026-03-02T00:10:00Z,r2,725");
        COMPARE_TEXT(
            series(files, {"--resolution", "10m", "--nodes", "n1", "--since", "2026-03-02T00:10:00Z"}),
            "2026-03-02T00:10:00Z,system,112.5");
    }

    void metricNarrowsTheCorrelations() {
        const auto table = fleetWith(0, 0);
        QCOMPARE(json(table)["correlations"].items().size(), 3U);
        const auto narrowed = json(table, {"--metric", "temp", "--metric", "power"})["correlations"];
        QCOMPARE(narrowed.items().size(), 1U);
        VERIFY_NEAR(pairOf(narrowed, "temp", "power")["r"], 1, 1e-6);
    }

    void pairsFindTheNodeThatMovesAgainstTheOthers() {
        const auto table = sensorTable("temp (C)", 3, 150, 5, [](int node, int minute) {
            const double load = minute * minute % 70;
            return std::vector{node == 3 ? 90 - (load / 2) : 20 + node + load};
        });
        const auto result = json(table, {"--level", "node", "--pairs", "temp"});
        QCOMPARE(result["pairs"].items().size(), 3U);
        VERIFY_NEAR(pairOf(result["pairs"], "n1", "n2")["r"], 1, 1e-6);
        VERIFY_NEAR(pairOf(result["pairs"], "n1", "n3")["r"], -1, 1e-6);
        VERIFY_NEAR(pairOf(result["pairs"], "n2", "n3")["r"], -1, 1e-6);
    }

    void aLagIsSoughtOnlyAsFarAsTheSettingAllows() {
        stats::Random random(1);
        const auto load = drift(random, 412, 0);
        // The temperature follows the power by 12 readings, or an hour.
        const auto table = sensorTable("power (W),temp (C)", 1, 2000, 5, [&](int, int minute) {
            return std::vector{500 + load.at((minute / 5) + 12), 60 + load.at(minute / 5)};
        });
        const auto lagOf = [&](const std::string& limit) {
            const auto result = json(table, {"--set", "telemetry.max_lag_min=" + limit});
            return std::abs(pairOf(result["correlations"], "power", "temp")["lag_s"].number().value());
        };
        QCOMPARE(lagOf("90"), 3600.0);
        QVERIFY(lagOf("30") <= 1800);
    }

    void aNodeMustBeThreeDegreesHotterUnlessTheSettingSaysLess() {
        COMPARE_TEXT(unlikePeers(fleetWith(4, 0)), "n3 hot");
        COMPARE_TEXT(unlikePeers(fleetWith(2, 0)), "");
        COMPARE_TEXT(unlikePeers(fleetWith(2, 0), "telemetry.least_hotter_c=1"), "n3 hot");
        COMPARE_TEXT(unlikePeers(fleetWith(4, 0), "telemetry.peer_z=1000"), "");
        COMPARE_TEXT(unlikePeers(fleetWith(-10, 0)), "");
    }

    void powerMustBeFivePercentOffUnlessTheSettingSaysLess() {
        COMPARE_TEXT(unlikePeers(fleetWith(0, 40)), "n3 more_power");
        COMPARE_TEXT(unlikePeers(fleetWith(0, -40)), "n3 less_power");
        COMPARE_TEXT(unlikePeers(fleetWith(0, 15)), "");
        COMPARE_TEXT(unlikePeers(fleetWith(0, 15), "telemetry.least_power_pct=2"), "n3 more_power");
    }

    void aNamedLoadExplainsTheHeatOfABusyNode() {
        // Each node's temperature is 40 °C and half its backlog. n3's backlog is always among the highest.
        const auto table = sensorTable("backlog,temp (C),fan", 12, 600, 5, [](int node, int minute) {
            const double backlog = node == 3 ? 60 + (minute / 5 % 4 * 10) : ((minute / 5) + node) % 10 * 10;
            return std::vector{backlog, 40 + (backlog / 2) + (node * 0.02), 3000.0 + minute};
        });
        COMPARE_TEXT(unlikePeers(table), "n3 hot");
        COMPARE_TEXT(unlikePeers(table, "telemetry.load=backlog"), "");
    }

    void aHotNodeIsMonitoredAndNotDrained() {
        const Scratch scratch;
        const auto result =
            runProgram({"verdicts", scratch.put("a.csv", fleetWith(10, 0)), "--format", "json"}).json();
        std::vector<std::string> monitored;
        for (const auto& verdict : result["nodes"].items()) {
            if (verdict["action"].text() == "monitor") {
                monitored.push_back(verdict["node"].text());
            }
        }
        COMPARE_TEXT(join(monitored, " "), "n3");
    }
};

FAULTLINE_TEST(TelemetryOptionsTest)

} // namespace faultline::testing

#include "telemetry_options_test.moc"
