#include "core/base/text.h"
#include "tests/support/fault_samples.h"
#include "tests/support/sensor_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class MetricsTest : public QObject {
    Q_OBJECT

    /// 2026-03-02T10:00:00Z
    static constexpr int start = 1'772'445'600;

    /// Of GPU 1 of n1, a value an hour.
    static std::string series(std::string_view metric, std::string_view values, std::string_view labels = {},
                              int firstHour = 0) {
        std::vector<std::string> points;
        for (const auto value : words(values)) {
            points.push_back(
                fmt::format("[{},\"{}\"]", start + (3600 * (firstHour + std::ssize(points))), value));
        }
        return fmt::format(
            "{{\"metric\":{{\"__name__\":\"{}\",\"Hostname\":\"n1\",\"gpu\":\"1\"{}}},\"values\":[{}]}}",
            metric, labels, join(points, ","));
    }
    static std::string answer(std::string_view result, std::string_view more = {}) {
        return fmt::format(
            "{{\"status\":\"success\",\"data\":{{\"resultType\":\"matrix\",\"result\":[{}]}}{}}}\n", result,
            more);
    }
    static std::string sample(std::string_view name) {
        return readFile(sourceFolder() / "tests/samples/prometheus-text" / name);
    }
    /// "n1 GPU 1 xid-79 12:00"
    static std::string failuresIn(Imported& input) {
        std::vector<std::string> all;
        for (const auto& result : input.snapshot().records().checks) {
            if (result.outcome == CheckResult::Outcome::failed) {
                all.push_back(
                    fmt::format("{} {} {} {}", input.snapshot().records().hosts.at(indexOf(result.node)),
                                result.part.label(), result.fault.empty() ? result.illness : result.fault,
                                result.time ? formatUtc("%H:%M", *result.time) : "-"));
            }
        }
        return join(all, ", ");
    }
    static Value metricOf(Imported& input, std::string_view name) {
        return entryOf(telemetryOf(input)["metrics"], "metric", name);
    }

private slots:
    void anXidIsDatedByWhenItAppeared() {
        // The exporter puts the code in a label too, so each code is a series, and an old one may linger.
        Imported input(
            {{"q.json", answer(series("DCGM_FI_DEV_XID_ERRORS", "0 0 0", ",\"err_code\":\"0\"") + "," +
                               series("DCGM_FI_DEV_XID_ERRORS", "79 79 79", ",\"err_code\":\"79\"", 2))}});
        COMPARE_TEXT(failuresIn(input), "n1 GPU 1 xid-79 12:00");
        COMPARE_TEXT(input.warnings(), "");
        QVERIFY(input.snapshot().records().telemetry.sensors.empty());
    }

    void eachHealthMetricAsksForItsAction() {
        for (const auto& [metric, values, expected] : std::initializer_list<std::array<const char*, 3>>{
                 {"DCGM_FI_DEV_XID_ERRORS", "0 0", ""},
                 {"DCGM_FI_DEV_XID_ERRORS", "0 13", ""},
                 {"DCGM_FI_DEV_XID_ERRORS", "0 79 0", "n1=drain"},
                 {"DCGM_FI_DEV_XID_ERRORS", "0 9223372036854775794", ""},
                 {"dcgm_xid_errors", "48", "n1=drain"},
                 {"DCGM_FI_DEV_ROW_REMAP_FAILED", "0 1", "n1=drain"},
                 {"DCGM_FI_DEV_ROW_REMAP_PENDING", "0 1 1", "n1=drain"},
                 {"DCGM_FI_DEV_ROW_REMAP_PENDING", "0 1 0", "n1=monitor"},
                 {"DCGM_FI_DEV_ECC_DBE_VOL_TOTAL", "0 2", "n1=drain"},
                 {"DCGM_FI_DEV_ECC_DBE_AGG_TOTAL", "2 2", "n1=not_tested"},
                 {"DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS", "1 1", "n1=not_tested"},
                 {"DCGM_FI_DEV_CLOCKS_EVENT_REASONS", "1 4", ""},
                 {"DCGM_FI_DEV_CLOCKS_EVENT_REASONS", "1 72", "n1=drain"},
                 {"DCGM_FI_DEV_FABRIC_MANAGER_STATUS", "2 3", ""},
                 {"DCGM_FI_DEV_FABRIC_MANAGER_STATUS", "2 4", "n1=drain"},
                 {"DCGM_EXP_GPU_HEALTH_STATUS", "0 10", "n1=monitor"},
                 {"DCGM_EXP_GPU_HEALTH_STATUS", "0 20", "n1=drain"}}) {
            const auto name = fmt::format("{} {}: ", metric, values);
            COMPARE_TEXT(name + unhealthy({{"q.json", answer(series(metric, values))}}), name + expected);
        }
    }

    void aCountOfXidsNamesItsXid() {
        Imported input({{"q.json", answer(series("DCGM_EXP_XID_ERRORS_COUNT", "2 1", ",\"xid\":\"48\""))}});
        COMPARE_TEXT(failuresIn(input), "n1 GPU 1 xid-48 10:00");
    }

    void healthMetricsAreFaultsInATableToo() {
        Imported wide({{"a.csv", "time,node,gpu,DCGM_FI_DEV_XID_ERRORS\n2026-03-02T10:00:00Z,n1,3,0\n"
                                 "2026-03-02T10:05:00Z,n1,3,79\n2026-03-02T10:05:00Z,n2,3,0\n"}});
        COMPARE_TEXT(failuresIn(wide), "n1 GPU 3 xid-79 10:05");
        Imported undated({{"a.csv", "Hostname,gpu,metric,value\nn1,0,DCGM_FI_DEV_ROW_REMAP_FAILURE,0\n"
                                    "n2,0,DCGM_FI_DEV_ROW_REMAP_FAILURE,1\n"}});
        COMPARE_TEXT(failuresIn(undated), "n2 GPU 0 remap_failure -");
    }

    void marksForNoReadingAreGapsButALargeCounterIsNot() {
        Imported input(
            {{"q.json", answer(series("DCGM_FI_DEV_GPU_TEMP", "50 2147483634 9.22337e+18") + "," +
                               series("DCGM_FI_DEV_POWER_USAGE", "300 140737488355330") + "," +
                               series("DCGM_FI_DEV_POWER_VIOLATION", "2e14 9223372036854775794"))}});
        VERIFY_NEAR(metricOf(input, "DCGM_FI_DEV_GPU_TEMP")["max"], 50, 0);
        VERIFY_NEAR(metricOf(input, "DCGM_FI_DEV_POWER_USAGE")["max"], 300, 0);
        VERIFY_NEAR(metricOf(input, "DCGM_FI_DEV_POWER_VIOLATION")["max"], 2e14, 1e8);
    }

    void aPartialResultIsToldAndClearsNoNode() {
        Imported input({{"q.json", answer(series("DCGM_FI_DEV_XID_ERRORS", "0"),
                                          ",\"warnings\":[\"store \\\"b\\\" is down\"]")}});
        QCOMPARE(input.source().status, SourceStatus::partial);
        VERIFY_CONTAINS(input.warnings(), "partial result: store \"b\" is down");
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n1=not_tested");
    }

    void anErrorAmongAnswersIsTold() {
        Imported input(
            {{"q.json", answer(series("power", "1")) +
                            "{\"status\":\"error\",\"errorType\":\"timeout\",\"error\":\"too slow\"}\n"}});
        QCOMPARE(input.source().status, SourceStatus::partial);
        VERIFY_CONTAINS(input.warnings(), "error: too slow");
    }

    void aScrapeNamesTheGpuThatFailed() {
        Imported input({{"a.txt", sample("dcgm-exporter.txt")}});
        COMPARE_TEXT(failuresIn(input), "gpu01 GPU 1 xid-79 -");
        VERIFY_NEAR(metricOf(input, "DCGM_FI_DEV_GPU_TEMP")["mean"], 42, 0);
    }

    void pdshNamesTheNodeOfAScrapeWithoutHosts() {
        Imported input(
            {{"a.txt",
              asPdshPrints("n1", "DCGM_FI_DEV_XID_ERRORS{gpu=\"0\"} 0\n") +
                  asPdshPrints("n2", "DCGM_FI_DEV_XID_ERRORS{gpu=\"0\",Hostname=\"localhost\"} 79\n")}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n2=drain");
    }

    void nodeExporterGivesItsOwnNameAndTime() {
        Imported input({{"a.txt", sample("node_exporter.txt")}});
        COMPARE_TEXT(input.warnings(), "");
        COMPARE_TEXT(join(input.snapshot().records().hosts, " "), "cn07");
        COMPARE_TEXT(metricOf(input, "node_load1")["first"].text(), "2026-03-02T10:00:00.5Z");
    }

    void stampsAreMillisecondsOrSeconds() {
        Imported input({{"a.txt", sample("openmetrics.txt") +
                                      "pdu_power_watts{instance=\"cn07\"} 450 1772446500000\n"}});
        COMPARE_TEXT(
            seriesOf(input, "pdu_power_watts", {"telemetry.level=node", "telemetry.resolution_s=300"}),
            "cn07=410,430,-,450");
    }

    void aCutScrapeClearsNoNode() {
        Imported input(
            {{"a.txt",
              "DCGM_FI_DEV_XID_ERRORS{gpu=\"0\",Hostname=\"n1\"} 0\nDCGM_FI_DEV_XID_ERRORS{gpu=\"1\",Ho"}});
        VERIFY_CONTAINS(input.warnings(), "cut short");
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n1=not_tested");
    }

    NEEDS_REAL_FILES void realScrapesGiveTheirKnownAnswers() {
        Imported dcgm({{"a.txt", readFile(realFile("tool-output/dcgm-exporter-h100x8.txt"))}});
        COMPARE_TEXT(join(dcgm.snapshot().records().hosts, " "), "gpu-node-1");
        VERIFY_NEAR(metricOf(dcgm, "DCGM_FI_DEV_GPU_TEMP")["sensors"], 8, 0);
        VERIFY_NEAR(metricOf(dcgm, "DCGM_FI_DEV_GPU_TEMP")["mean"],
                    (30 + 29 + 26 + 29 + 28 + 26 + 28 + 26) / 8.0, 1e-9);
        VERIFY_NEAR(metricOf(dcgm, "DCGM_FI_DEV_MEM_COPY_UTIL")["sensors"], 6, 0);

        Imported node({{"a.txt", readFile(realFile("tool-output/node_exporter-e2e-output.txt"))}});
        QCOMPARE(node.source().status, SourceStatus::ok);
        QVERIFY(node.snapshot().records().hosts.empty());
        VERIFY_NEAR(metricOf(node, "node_infiniband_link_downed_total")["max"], 0, 0);
    }
};

FAULTLINE_TEST(MetricsTest)

} // namespace faultline::testing

#include "metrics_test.moc"
