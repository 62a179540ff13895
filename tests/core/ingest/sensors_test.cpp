#include "core/store/sample_packing.h"
#include "tests/support/property.h"
#include "tests/support/sensor_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class SensorsTest : public QObject {
    Q_OBJECT

    static std::string byNode(Imported& input, std::string_view metric, const std::string& level = "node") {
        return seriesOf(input, metric, {"telemetry.level=" + level, "telemetry.resolution_s=300"});
    }
    static std::string unitOf(Imported& input, std::string_view metric) {
        return entryOf(telemetryOf(input)["metrics"], "metric", metric)["unit"].text();
    }

private slots:
    void everyShapeOfTableGivesTheSameSeries() {
        for (const auto* table :
             {"time,component,metric,value\n2026-03-02 00:00,n1,power,10\n2026-03-02 00:00,n2,power,20\n"
              "2026-03-02 00:05,n1,power,11\n2026-03-02 00:05,n2,power,N/A\n2026-03-02 00:05,n2,temp,50\n",
              "host;timestamp;power "
              "(W);temp\nn2;1772409900;;50\nn1;1772409900;11,0;\nn1;1772409600;10,0;\nn2;1772409600;20,0;\n",
              "timestamp,n1|power,n1|temp,n2|power,n2|temp\n2026-03-02T00:00:00Z,10,,20,\n2026-03-02T00:05:"
              "00Z,11,,undefined,50\n",
              "time,n1-power,n1-temp,n2-power,n2-temp\n2026-03-02T00:00:00Z,10,,20,\n2026-03-02T00:05:00Z,11,"
              ",,50\n",
              "{\"time\":1772409600,\"node\":\"n1\",\"power\":10}\n{\"time\":1772409600,\"node\":\"n2\","
              "\"power\":20}\n"
              "{\"time\":1772409900,\"node\":\"n1\",\"power\":11}\n{\"time\":1772409900,\"node\":\"n2\","
              "\"power\":null,\"temp\":50}\n"}) {
            Imported input({{"a.csv", table}});
            COMPARE_TEXT(byNode(input, "power") + table, std::string("n1=10,11 n2=20,-") + table);
            COMPARE_TEXT(byNode(input, "temp"), "n2=50");
        }
    }

    void noSpellingOfTimeMakesATableALog() {
        for (const auto* pattern : {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.000+00:00",
                                    "%Y/%m/%d %H:%M", "%s", "%s000", "%d %b %Y %H:%M:%S"}) {
            for (const auto* separator : {",", ", ", ";", "\t"}) {
                auto text = fmt::format("time{0}node{0}power\n", separator);
                for (const int minute : {0, 5, 10}) {
                    text += fmt::format("{1}{0}n1{0}{2}\n", separator, formatUtc(pattern, atMinute(minute)),
                                        1200 + minute);
                }
                Imported input({{"a.csv", text}});
                COMPARE_TEXT(byNode(input, "power") + text, "n1=1200,1205,1210" + text);
            }
        }
    }

    void numberedColumnsAreNodesOnlyIfTheFileNamesAMetric() {
        const auto* table = "time,s01,s02\n2026-03-02 00:00,1,2\n2026-03-02 00:05,3,4\n";
        Imported nodes({{"power.csv", table}});
        COMPARE_TEXT(byNode(nodes, "power"), "s01=1,3 s02=2,4");
        Imported metrics({{"data.csv", table}});
        COMPARE_TEXT(byNode(metrics, "s02", "system"), "system=2,4");
    }

    void unitsAreShownAndConverted() {
        Imported input({{"a.csv", "time,node,power [W],temp (C)\n2026-03-02 00:00,n1,500,40\n"},
                        {"b.csv", "time,node,metric,value,unit\n2026-03-02 00:00,n2,power,1.5,kW\n2026-03-02 "
                                  "00:00,n2,temp,122,F\n"}});
        COMPARE_TEXT(byNode(input, "power"), "n1=500 n2=1500");
        COMPARE_TEXT(byNode(input, "temp"), "n1=40 n2=50");
        COMPARE_TEXT(unitOf(input, "power") + unitOf(input, "temp"), "W°C");
    }

    void voltsAndAmpsOfModulesAddUpToTheirMidplanes() {
        Imported input(
            {{"bpm.csv", "time,location,input_voltage,input_current,output_voltage,output_current\n"
                         "2026-03-02 00:00,R00-M0-B0,200,10,50,38\n2026-03-02 00:00,R00-M0-B1,210,10,50,40\n"
                         "2026-03-02 00:00,R00-M1-B0,200,5,50,19\n"}});
        COMPARE_TEXT(byNode(input, "power", "midplane"), "R00-M0=4100 R00-M1=1000");
        COMPARE_TEXT(byNode(input, "power", "rack"), "R00=5100");
        COMPARE_TEXT(byNode(input, "output_power", "system"), "system=4850");
        QCOMPARE(input.snapshot().nodeCount(), 0U);
    }

    void midplanesOfOneNameInTwoRacksStayApart() {
        Imported input(
            {{"p.csv", "time,rack,midplane,power\n2026-03-02 00:00,A,M0,1\n2026-03-02 00:00,A,M1,2\n"
                       "2026-03-02 00:00,B,M0,4\n"}});
        COMPARE_TEXT(byNode(input, "power", "midplane"), "A-M0=1 A-M1=2 B-M0=4");
        COMPARE_TEXT(byNode(input, "power", "rack"), "A=3 B=4");
    }

    void nvidiaSmiIsReadWithOrWithoutAPrefix() {
        Imported plain(
            {{"gpus.csv",
              "timestamp, index, power.draw [W], temperature.gpu\n2026/03/02 00:00:01.250, 0, 70.50 W, 41\n"
              "2026/03/02 00:00:01.251, 1, [N/A], 43\n"}},
            {.host = "n1"});
        COMPARE_TEXT(byNode(plain, "power.draw", "gpu"), "n1 GPU 0=70.5");
        COMPARE_TEXT(byNode(plain, "temperature.gpu"), "n1=42");
        Imported azure(
            {{"t.csv", "n7,1004,900,timestamp, index, power.draw [W], clocks_event_reasons.hw_slowdown\n"
                       "n7,1004,900,2026/03/02 00:00:01.250, 0, 70 W, Not Active\n"
                       "n7,1004,900,2026/03/02 00:00:01.250, 1, 80 W, Active\n"}});
        COMPARE_TEXT(byNode(azure, "power.draw"), "n7=150");
        COMPARE_TEXT(byNode(azure, "clocks_event_reasons.hw_slowdown", "gpu"), "n7 GPU 0=0 n7 GPU 1=1");
    }

    void dumpsOfIpmiTakeTheirNodeFromTheirName() {
        const auto dump = [](int minute, int watts) {
            return fmt::format(
                "Timestamp: 2026-03-02 00:{:02}:00 UTC\nSys Power        | {} Watts         | ok\n"
                "Host Power       | 0x00              | ok\nInlet Temp       | no reading        | ns\n",
                minute, watts);
        };
        Imported input({{"node01-2026-03-02.txt", dump(0, 400) + dump(10, 420)},
                        {"node02-2026-03-02.txt", "Timestamp: 2026-03-02 00:00:00 UTC\n"}});
        COMPARE_TEXT(byNode(input, "Sys Power"), "node01=400,-,420");
        QCOMPARE(telemetryOf(input)["metrics"].items().size(), 1U);
        VERIFY_CONTAINS(input.warnings("node02-2026-03-02.txt"), "no sensors");
    }

    void prometheusAnswersAreReadUpToACut() {
        const std::string answer =
            "{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":[\n"
            "{\"metric\":{\"__name__\":\"DCGM_FI_DEV_GPU_TEMP\",\"instance\":\"n1:9400\",\"gpu\":\"0\"},"
            "\"values\":[[1772409600,\"40\"],[1772409900,\"NaN\"],[1772410200.5,\"42\"]]},\n"
            "{\"metric\":{\"__name__\":\"DCGM_FI_DEV_GPU_TEMP\",\"instance\":\"n2:9400\",\"gpu\":\"3\"},"
            "\"values\":[[1772409600,\"50\"]]}]}}";
        Imported whole({{"q.json", answer}});
        COMPARE_TEXT(byNode(whole, "DCGM_FI_DEV_GPU_TEMP", "gpu"), "n1 GPU 0=40,-,42 n2 GPU 3=50,-,-");
        COMPARE_TEXT(unitOf(whole, "DCGM_FI_DEV_GPU_TEMP"), "°C");
        Imported cut({{"q.json", answer.substr(0, answer.size() - 12)}});
        COMPARE_TEXT(byNode(cut, "DCGM_FI_DEV_GPU_TEMP"), "n1=40,-,42");
        VERIFY_CONTAINS(cut.warnings(), "cut short");
    }

    void badCellsAndRowsAreToldOf() {
        Imported input(
            {{"a.csv", sensorTable("power", 1, 60, 5, [](int, int) { return std::vector{7.0}; }) +
                           "2026-03-02T01:00:00Z,n1,oops\nyesterday,n1,3\n2026-03-02T01:05:00Z,n1,10\n"
                           "2026-03-02T01:05:00Z,n1,20\n2026-03-02T01:10:00Z,n1"}});
        COMPARE_TEXT(byNode(input, "power"), "n1=7,7,7,7,7,7,7,7,7,7,7,7,-,15");
        for (const auto* part :
             {"a.csv:14: 'oops' under power", "a.csv:15: skipped: 'yesterday' is not a time",
              "a.csv:18: skipped: the row is cut short", "repeats a time"}) {
            VERIFY_CONTAINS(input.warnings(), part);
        }
    }

    void filesThatOverlapCountOnce() {
        const auto table = [](int minutes) {
            return sensorTable("power", 2, minutes, 5,
                               [](int node, int) { return std::vector{100.0 * node}; });
        };
        Imported input({{"monday.csv", table(10)}, {"again.csv", table(15)}});
        COMPARE_TEXT(byNode(input, "power", "system"), "system=300,300,300");
    }

    void datedBenchmarksAreNoSensors() {
        Imported input(
            {{"runs.csv", "date,node,tflops\n2026-03-02,n1,700\n2026-03-02,n2,710\n2026-03-09,n1,690\n"}});
        QVERIFY(input.snapshot().records().telemetry.empty());
        QCOMPARE(input.snapshot().records().measurements.size(), 1U);
    }

    void anySamplesSurvivePacking() {
        const auto property = [] {
            Samples samples;
            const bool areDecimals = anyBelow(2) == 0;
            for (auto left = anyBelow(50); left > 0; --left) {
                const auto start = samples.times.empty() ? atMinute(0) : samples.times.back();
                samples.times.push_back(start + std::chrono::microseconds(anyBelow(1'000'000'000)));
                samples.values.push_back(areDecimals ? static_cast<double>(anyBelow(100'000)) / 100
                                                     : anyDouble());
            }
            Samples unpacked;
            for (const auto& chunk : store::packSamples(samples)) {
                RC_ASSERT(store::unpackSamples(chunk, unpacked));
            }
            RC_ASSERT(std::ranges::equal(unpacked.times, samples.times));
            RC_ASSERT(unpacked.values == samples.values);
        };
        QVERIFY(holds(300, property));
    }

    void packedSamplesKeepEveryBit() {
        stats::Random random(1);
        Samples samples;
        for (int at = 0; at < 70'000; ++at) {
            samples.times.push_back(atMinute(at));
            samples.values.push_back(at < 65'536 ? (at % 977) / 100.0 : random.normal(0, 1e12));
        }
        Samples unpacked;
        for (const auto& chunk : store::packSamples(samples)) {
            QVERIFY(store::unpackSamples(chunk, unpacked));
            Samples damaged;
            QVERIFY(!store::unpackSamples(chunk.substr(0, chunk.size() / 2), damaged));
        }
        QVERIFY(unpacked.times == samples.times && unpacked.values == samples.values);
    }
};

FAULTLINE_TEST(SensorsTest)

} // namespace faultline::testing

#include "sensors_test.moc"
