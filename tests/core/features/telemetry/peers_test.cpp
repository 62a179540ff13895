#include "core/base/text.h"
#include "core/features/telemetry/feature.h"
#include "tests/support/sensor_samples.h"
#include "tests/support/testing.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <cmath>

namespace faultline::testing {
namespace {

struct Poll {
    double watts = 0;
    double degrees = 0;
    double load = 0;
};

/// A day of 30 nodes, polled every 5 minutes, whose power and heat follow a random load. `change` plants
/// faults.
std::string fleetTable(const std::function<void(int node, int minute, Poll& poll)>& change) {
    stats::Random random(7);
    return sensorTable("power (W),temp (C),cpu_usage", 30, 1440, 5, [&](int node, int minute) {
        const double load = 100 * random.uniform();
        Poll poll{random.normal(200 + (4 * load), 5), std::round(random.normal(30 + (load / 2), 1)), load};
        change(node, minute, poll);
        return std::vector{poll.watts, poll.degrees, poll.load};
    });
}

/// "n3 power zero, n7 temp hot"
std::string listOf(const Value& rows, const char* key) {
    std::vector<std::string> entries;
    for (const auto& row : rows.items()) {
        entries.push_back(row["component"].text() + " " + row["metric"].text() + " " + row[key].text());
    }
    std::ranges::sort(entries, naturalLess);
    return join(entries, ", ");
}

/// The stuck sensors, and after a bar the components that are unlike their peers.
std::string flagsIn(const Files& files) {
    Imported input(files);
    const auto result = telemetryOf(input);
    return listOf(result["stuck_sensors"], "kind") + "|" + listOf(result["unlike_peers"], "finding");
}

} // namespace

class TelemetryPeersTest : public QObject {
    Q_OBJECT

private slots:
    void aStuckSensorIsNoOddNode_data() {
        QTest::addColumn<bool>("ofPower");
        QTest::addColumn<double>("value");
        QTest::addColumn<int>("fromMinute");
        QTest::addColumn<QString>("flags");
        QTest::newRow("hot") << false << 95.0 << 0 << "n3 temp constant|";
        QTest::newRow("plausible") << false << 55.0 << 0 << "n3 temp constant|";
        QTest::newRow("frozen at noon") << false << 95.0 << 720 << "n3 temp constant|";
        QTest::newRow("255 degrees") << false << 255.0 << 0 << "n3 temp impossible|";
        QTest::newRow("-128 degrees") << false << -128.0 << 1200 << "n3 temp impossible|";
        QTest::newRow("no power") << true << 0.0 << 0 << "n3 power zero|";
        QTest::newRow("no power from noon") << true << 0.0 << 720 << "n3 power zero|";
        QTest::newRow("negative power") << true << -1.0 << 0 << "n3 power impossible|";
        QTest::newRow("all bits set") << true << 65'535.0 << 0 << "n3 power constant|";
    }

    void aStuckSensorIsNoOddNode() {
        QFETCH(const bool, ofPower);
        QFETCH(const double, value);
        QFETCH(const int, fromMinute);
        QFETCH(const QString, flags);
        const auto table = fleetTable([&](int node, int minute, Poll& poll) {
            if (node == 3 && minute >= fromMinute) {
                (ofPower ? poll.watts : poll.degrees) = value;
            }
        });
        COMPARE_TEXT(flagsIn({{"a.csv", table}}), flags.toStdString());
    }

    void aStuckSensorIsNamedWithItsEvidenceAndHidesNoHotNode() {
        Imported input({{"a.csv", fleetTable([](int node, int, Poll& poll) {
                             poll.degrees = node == 3 ? 95 : poll.degrees + (node == 7 ? 8 : 0);
                         })}});
        const auto stuck = telemetry::frameFor(input.ask({}, {.nodes = {"n9"}}))->readings->stuck;
        QCOMPARE(stuck.size(), 1U);
        QVERIFY(stuck[0].node == input.snapshot().findNode("n3"));
        VERIFY_CONTAINS(input.snapshot().quote(stuck[0].evidence).text, ",n3,");
        COMPARE_TEXT(
            telemetry::sentenceOf(stuck[0]).text(),
            "The temp sensor of n3 is stuck: it read 95 °C in all 288 readings, while like sensors vary.");
        COMPARE_TEXT(listOf(telemetryOf(input)["unlike_peers"], "finding"), "n7 temp hot");
        QVERIFY(telemetryOf(input, {}, {.nodes = {"n9"}})["stuck_sensors"].items().empty());
        const auto onThePage = telemetry::peerTable(telemetry::peersFor(input.ask()), 1).records();
        COMPARE_TEXT(entryOf(onThePage, "component", "n3")["finding"].text(), "stuck_sensor");
    }

    void severalSensorsThatFreezeDoNotExcuseEachOther() {
        const auto table = fleetTable([](int node, int minute, Poll& poll) {
            poll.degrees = node <= 3 && minute >= 600 ? 70 + node : poll.degrees;
        });
        COMPARE_TEXT(flagsIn({{"a.csv", table}}), "n1 temp constant, n2 temp constant, n3 temp constant|");
    }

    void aStuckPowerSensorIsNoMeasureOfLoad() {
        stats::Random random(3);
        const auto table = sensorTable("power (W),temp (C)", 30, 1440, 5, [&](int node, int) {
            const double watts = 200 + (400 * random.uniform());
            return std::vector{node == 3 ? 210 : watts, random.normal(watts / 8, 1)};
        });
        COMPARE_TEXT(flagsIn({{"a.csv", table}}), "n3 power constant|");
    }

    void anIdleOrSwitchedOffNodeIsNeitherStuckNorOdd() {
        const auto table = fleetTable([](int node, int minute, Poll& poll) {
            poll = node == 3 ? Poll{200, 30, 0} : (node == 4 && minute > 800 ? Poll() : poll);
        });
        COMPARE_TEXT(flagsIn({{"a.csv", table}}), "|");
    }

    void aValueAtWhichOthersRestIsNotStuck() {
        const auto table = fleetTable([](int node, int minute, Poll& poll) {
            poll = node == 3 || (node <= 8 && minute < 700)
                       ? Poll{600, poll.degrees + 50 - (poll.load / 2), 100}
                       : poll;
        });
        COMPARE_TEXT(flagsIn({{"a.csv", table}}), "|");
    }

    /// n25 to n30 draw half as much again, and n30 a fifth less than those.
    void nodesOfAnotherKindAreComparedAmongThemselves() {
        const auto table = fleetTable(
            [](int node, int, Poll& poll) { poll.watts *= node == 30 ? 1.2 : (node >= 25 ? 1.5 : 1); });
        const auto renamed =
            QString::fromStdString(table).replace(QRegularExpression(",n(2[5-9]|30),"), ",bigmem\\1,");
        COMPARE_TEXT(flagsIn({{"a.csv", renamed.toStdString()}}), "|bigmem30 power less_power");
        std::string topology = "node,rack,model\n";
        for (int node = 1; node <= 30; ++node) {
            topology += fmt::format("n{},r{},{}\n", node, node % 2, node >= 25 ? "large" : "small");
        }
        COMPARE_TEXT(flagsIn({{"a.csv", table}, {"topology.csv", topology}}), "|n30 power less_power");
    }

    /// Every node runs the lighter program for two hours, and n3 all day. n9 is further off than any program.
    void powerThatAnotherProgramExplainsIsNotOdd() {
        const auto table = fleetTable([](int node, int minute, Poll& poll) {
            poll.watts -= node == 9 ? 120 : (node == 3 || minute / 120 == node % 12 ? 60 : 0);
        });
        COMPARE_TEXT(flagsIn({{"a.csv", table}}), "|n9 power less_power");
    }

    void memoryPowerAndIntakeDoNotFollowTheProcessorsLoad() {
        stats::Random random(4);
        Imported input(
            {{"a.csv", sensorTable("mem_power,inlet_temp,cpu_usage", 30, 1440, 5, [&](int node, int) {
                  return std::vector{random.normal(node == 3 ? 140 : 200, 3),
                                     (node == 7 ? 30 : 20) + (random.uniform() / 100),
                                     100 * random.uniform()};
              })}});
        const auto peerOutliers = *telemetry::peerOutliersFor(input.ask());
        QCOMPARE(peerOutliers.size(), 1U);
        VERIFY_CONTAINS(peerOutliers[0].sentence.text(), "n7 has an intake 10.0");
        VERIFY_CONTAINS(peerOutliers[0].sentence.text(),
                        " degrees warmer than its peers, by its inlet_temp.");
    }
};

FAULTLINE_TEST(TelemetryPeersTest)

} // namespace faultline::testing

#include "peers_test.moc"
