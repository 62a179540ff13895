#include "core/features/telemetry/feature.h"
#include "core/features/telemetry/present/figures.h"
#include "tests/support/sensor_samples.h"
#include "tests/support/testing.h"

#include <cmath>

namespace faultline::testing {

class TelemetryTest : public QObject {
    Q_OBJECT

    using Row = std::vector<double>;

    /// By the schoolbook formula, over the keys that both have.
    static double schoolbookR(const std::map<int, double>& xs, const std::map<int, double>& ys) {
        std::array<long double, 6> sums{};
        auto& [n, x, y, xx, yy, xy] = sums;
        for (const auto& [key, a] : xs) {
            if (ys.contains(key)) {
                const long double b = ys.at(key);
                sums = {n + 1,        x + a,       y + b, xx + (static_cast<long double>(a) * a),
                        yy + (b * b), xy + (a * b)};
            }
        }
        return static_cast<double>(((n * xy) - (x * y)) /
                                   std::sqrt(((n * xx) - (x * x)) * ((n * yy) - (y * y))));
    }

    /// Three nodes' power each minute, with a hole, and their temperature each quarter of an hour.
    struct TwoRates {
        stats::Random random{3};
        Row load = drift(random, 1440, 0.99);
        /// By node and bin of 5 minutes, as 1000 times the one plus the other.
        std::map<int, double> power, temp;
        Imported input{{"p.csv", sensorTable("power", 3, 1440, 1,
                                             [&](int node, int minute) {
                                                 const double watts =
                                                     random.normal((400 * node) + (9 * load[minute]), 20);
                                                 if (minute >= 300 && minute < 420) {
                                                     return Row{NAN};
                                                 }
                                                 power[(1000 * node) + (minute / 5)] += watts / 5;
                                                 return Row{watts};
                                             })},
                       {"t.csv", sensorTable("temp", 3, 1440, 15, [&](int node, int minute) {
                            temp[(1000 * node) + (minute / 5)] = random.normal(50 + node + load[minute], 3);
                            return Row{temp[(1000 * node) + (minute / 5)]};
                        })}};
    };

    static std::map<int, double> acrossNodes(const std::map<int, double>& values, double weight,
                                             int only = 0) {
        std::map<int, double> sums;
        for (const auto& [key, value] : values) {
            sums[key % 1000] += only == 0 || key / 1000 == only ? value * weight : 0;
        }
        return sums;
    }

    static std::string jobs() {
        return "JobID|Partition|State|Submit|Start|End|NCPUS|NodeList\n"
               "1|big|COMPLETED|2026-03-01T22:00:00|2026-03-02T00:00:00|2026-03-02T02:30:00|40|n[1-4]\n"
               "2|small|COMPLETED|2026-03-02T00:30:00|2026-03-02T01:00:00|2026-03-02T02:00:00|10|n1\n"
               "3|small|CANCELLED|2026-03-02T00:30:00|None|2026-03-02T01:00:00|99|None assigned\n"
               "4|small|COMPLETED|2026-03-02T04:00:00|2026-03-02T04:00:00|2026-03-02T05:00:00|10|n3\n";
    }

private slots:
    void rAgreesWithTheSchoolbookAcrossGapsAndRates() {
        TwoRates data;
        const auto system = pairOf(telemetryOf(data.input)["correlations"], "power", "temp");
        VERIFY_NEAR(system["r"], schoolbookR(acrossNodes(data.power, 1), acrossNodes(data.temp, 1.0 / 3)),
                    1e-9);
        VERIFY_NEAR(system["n"], 96 - 8, 0);
        const auto nodes =
            pairOf(telemetryOf(data.input, {"telemetry.level=node"})["correlations"], "power", "temp");
        VERIFY_NEAR(nodes["r"], schoolbookR(data.power, data.temp), 1e-9);

        const auto request = data.input.ask();
        const auto pairs = telemetry::memberPairsFor(request, telemetry::frameFor(request, "node"), 0);
        VERIFY_NEAR(pairOf(telemetry::pairTable(pairs).records(), "n1", "n3")["r"],
                    schoolbookR(acrossNodes(data.power, 1, 1), acrossNodes(data.power, 1, 3)), 1e-9);
    }

    void aPlantedLagIsFoundExactlyBesideADailyCycle() {
        for (const int lag : {-35, 0, 5, 240}) {
            stats::Random random(5);
            const auto load = drift(random, 1400, 0.95);
            const auto at = [&](int minute) {
                return load[(minute / 5) + 100] + (4 * std::sin(minute / 229.18));
            };
            Imported input({{"a.csv", sensorTable("power,temp", 2, 5760, 5, [&](int, int minute) {
                                 return Row{
                                     random.normal(500 + (20 * at(minute)), 5),
                                     random.below(10) == 0 ? NAN : random.normal(50 + at(minute - lag), 0.3)};
                             })}});
            for (const auto* level : {"telemetry.level=system", "telemetry.level=node"}) {
                const auto found = telemetryOf(input, {level})["lags"].items().at(0);
                COMPARE_TEXT(found["b"].text(), "temp");
                VERIFY_NEAR(found["lag_s"], lag * 60, 0);
            }
        }
    }

    void aMissingRComesWithItsReason() {
        Imported input({{"a.csv", sensorTable("power,fan_rpm,temp", 1, 100, 5,
                                              [](int, int minute) {
                                                  return Row{minute % 10 == 0 ? minute * 1.0 : NAN, 0.1,
                                                             minute % 10 == 0 ? NAN : minute * 1.0};
                                              })},
                        {"b.csv", "time,node,gpu_util\n2025-01-01 00:00,n1,5\n2025-01-01 00:05,n1,6\n"}});
        const auto found = telemetryOf(input, {"telemetry.resolution_s=300"})["correlations"];
        COMPARE_TEXT(pairOf(found, "power", "fan_rpm")["reason"].text(), "fan_rpm is constant");
        COMPARE_TEXT(pairOf(found, "power", "temp")["reason"].text(), "no bin of 5 min holds both");
        VERIFY_CONTAINS(pairOf(found, "power", "gpu_util")["reason"].text(),
                        "they do not overlap in time: gpu_util ends at 2025-01-01 00:05:00 UTC");
        QVERIFY(std::ranges::all_of(
            found.items(), [](const Value& each) { return each["r"].isNull() && each["p"].isNull(); }));
    }

    void powerAddsUpOnceAndTemperatureIsAveraged() {
        Imported input({{"topology.csv", topologyTable(4, 1, 2)},
                        {"a.csv", sensorTable("power,temp", 4, 10, 5, [](int node, int minute) {
                             return Row{node == 4 && minute == 5 ? NAN : 100.0 * node, 10.0 * node};
                         })}});
        const std::string racks = "telemetry.level=rack";
        COMPARE_TEXT(seriesOf(input, "power", {racks}), "r1=300,300 r2=700,300");
        COMPARE_TEXT(seriesOf(input, "power", {racks, "telemetry.partial_sums=skip"}), "r1=300,300 r2=700,-");
        COMPARE_TEXT(seriesOf(input, "power", {racks, "telemetry.partial_sums=fill"}),
                     "r1=300,300 r2=700,700");
        COMPARE_TEXT(seriesOf(input, "temp", {racks}), "r1=15,15 r2=35,35");
        COMPARE_TEXT(seriesOf(input, "power", {}, {.since = atMinute(5), .nodes = {"n2", "n3"}}),
                     "system=500");
        VERIFY_CONTAINS(telemetryOf(input)["remarks"].text(), "missing from the sum of power (1 of 2 bins)");

        input.add({{"pdu.csv",
                    "time,component,power\n2026-03-02 00:00,r1-pdu1,170\n2026-03-02 00:00,r1-pdu2,160\n"}});
        COMPARE_TEXT(seriesOf(input, "power", {racks}), "r1=330,- r2=700,300");
        COMPARE_TEXT(seriesOf(input, "power", {"telemetry.level=node"}, {.groups = {{"rack", "r1"}}}),
                     "n1=100,100 n2=200,200");
    }

    void jobsAreSpreadOverTheirTimeAndTheirNodes() {
        Imported input({{"topology.csv", topologyTable(4, 1, 2)}, {"sacct.txt", jobs()}});
        const std::string hourly = "telemetry.resolution_s=3600";
        COMPARE_TEXT(seriesOf(input, "jobs.cpu_time", {hourly}), "system=40,50,20,0,10,-");
        COMPARE_TEXT(seriesOf(input, "jobs.cpu_time", {hourly, "telemetry.level=rack"}),
                     "r1=20,30,10,0,0,- r2=20,20,10,0,10,-");
        COMPARE_TEXT(seriesOf(input, "jobs.cpu_time.small", {hourly}), "system=0,10,0,0,10,-");
        COMPARE_TEXT(seriesOf(input, "jobs.queue_time", {hourly}), "system=2,0.5,0,0,0,-");
        // 100 and 20 core hours: a standard deviation of 56.57 about a mean of 60.
        COMPARE_TEXT(seriesOf(input, "jobs.queue_cv", {"telemetry.resolution_s=86400"}), "system=0.9428");
        VERIFY_NEAR(entryOf(telemetryOf(input)["queues"], "queue", "small")["jobs"], 2, 0);
    }

    void eventsCountZeroOnlyWhileTheLogIsCollected() {
        Syslog log("n[1-6]", 420);
        log.mute("n[1-6]", 119, 300).say("n1", 61, "kernel: Kernel panic - not syncing: a");
        log.say("n2", 62, "kernel: Kernel panic - not syncing: b")
            .say("n2", 362, "kernel: Kernel panic - not syncing: c");
        Imported input({{"messages", log.text()}});
        VERIFY_CONTAINS(seriesOf(input, "events.critical", {"telemetry.resolution_s=3600"}),
                        "system=0,2,-,-,-,0,1");
        const auto ranks = telemetry::rankPlot(*telemetry::frameFor(input.ask()));
        const auto& critical = std::get<Chart>(ranks.body).series.back().points;
        VERIFY_NEAR(std::pow(10, critical.at(0).y), 300 * 60, 1e-6);
        VERIFY_NEAR(std::pow(10, critical.at(1).y), 60, 1e-6);
    }

    void aSpikeOutlivesAnyResolution() {
        Imported input({{"a.csv", sensorTable("power,temp", 3, 2880, 5, [](int node, int minute) {
                             return node == 2 && minute == 2000 ? Row{900, 99} : Row{100, 40};
                         })}});
        const auto frame = telemetry::frameFor(input.ask({"telemetry.resolution_s=86400"}));
        const auto figure = telemetry::traces(frame, 0, telemetry::leadingSignals(*frame));
        const auto& lanes = std::get<Traces>(figure.body).content->lanes;
        VERIFY_NEAR(lanes.at(0).high.values.at(1), 1100, 1e-9);
        VERIFY_NEAR(lanes.at(0).low.values.at(1), 300, 1e-9);
        VERIFY_NEAR(lanes.at(0).line.values.at(1), 300 + (800.0 / 288), 1e-9);
        QCOMPARE(lanes.at(1).high.values, (Row{40, 99}));
    }

    void aFeverBeforeFailuresShowsAgainstPeersAtTheSameMoments() {
        Syslog log("n[1-12]", 2880);
        const auto failsAt = [](int node) { return node <= 4 ? 600 * node : 100'000; };
        for (int node = 1; node <= 4; ++node) {
            log.crash(fmt::format("n{}", node), failsAt(node), failsAt(node) + 100);
        }
        // The whole room warms, which must not count.
        Imported input({{"messages", log.text()},
                        {"a.csv", sensorTable("temp", 12, 2880, 5, [&](int node, int minute) {
                             const int left = failsAt(node) - minute;
                             return Row{40 + (minute / 100.0) + (left > 0 && left <= 60 ? 7 + node : 0)};
                         })}});
        const auto before = telemetryOf(input)["before_failures"].items().at(0);
        VERIFY_NEAR(before["failures"], 4, 0);
        VERIFY_NEAR(before["difference"], 9.5, 1e-9);
        VERIFY_NEAR(before["margin"], 3.182 * std::sqrt(5.0 / 3) / 2, 1e-3);
    }

    void aBusyNodeIsNotOddButAHotOneIs() {
        stats::Random random(2);
        Imported input(
            {{"a.csv", sensorTable("power (W),temp (C),cpu_usage", 30, 1440, 5, [&](int node, int) {
                  const double load = node == 3 ? 90 + (10 * random.uniform()) : 100 * random.uniform();
                  return Row{random.normal((200 + (4 * load)) * (node == 9 ? 0.8 : 1), 5),
                             random.normal(30 + (load / 2) + (node == 7 ? 8 : 0) + (node % 3 * 0.3), 1),
                             load};
              })}});
        auto peerOutliers = *telemetry::peerOutliersFor(input.ask({"telemetry.level=rack"}));
        QCOMPARE(peerOutliers.size(), 2U);
        std::ranges::sort(peerOutliers, {}, &telemetry::PeerOutlier::kind);
        VERIFY_CONTAINS(peerOutliers[0].sentence.text(), "n7 runs ");
        VERIFY_NEAR(peerOutliers[0].offset, 8, 0.4);
        QVERIFY(peerOutliers[1].kind == telemetry::PeerOutlier::Kind::lessPower &&
                peerOutliers[1].node == input.snapshot().findNode("n9"));
        VERIFY_NEAR(peerOutliers[1].offset, -80, 5);
        VERIFY_CONTAINS(input.snapshot().quote(peerOutliers[1].evidence).text, ",n9,");
    }
};

FAULTLINE_TEST(TelemetryTest)

} // namespace faultline::testing

#include "telemetry_test.moc"
