#include "core/store/record_tables.h"
#include "core/store/schema.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class RecordTablesTest : public QObject {
    Q_OBJECT

    static constexpr SourceId source{7};

    /// The records as they come back from a case, after `change` has run on it.
    static Records stored(const Records& records, std::string_view change = "") {
        store::Database database(":memory:", "case", true);
        store::createCase(database);
        database.execute(
            "INSERT INTO import VALUES (1, 0, 1); INSERT INTO source (id, import_id) VALUES (7, 1)");
        store::writeRecords(database, source, records);
        database.execute(change);
        return store::readRecords(database, nullptr);
    }

private slots:
    /// Rows are inserted 32 at a time, and the rest one by one.
    void rowsKeepTheirOrderAndTheirAbsentValuesAcrossBatches() {
        for (const int count : {0, 1, 31, 32, 33, 64, 70}) {
            Records records{.hosts = {"a", "b"}};
            for (int at = 0; at < count; ++at) {
                records.jobs.push_back({.id = std::to_string(at),
                                        .nodes = std::vector(at % 3, NodeId{1}),
                                        .exitCode = at % 5 == 0 ? std::optional(at) : std::nullopt,
                                        .evidence = {source, LineNumber(at) + 1}});
            }
            const auto back = stored(records);
            QCOMPARE(std::ssize(back.jobs), count);
            for (int at = 0; at < count; ++at) {
                const auto& job = back.jobs[at];
                COMPARE_TEXT(job.id, std::to_string(at));
                QVERIFY(job.exitCode == records.jobs[at].exitCode &&
                        job.evidence == records.jobs[at].evidence);
                QCOMPARE(std::ssize(job.nodes), at % 3);
                QVERIFY(job.nodes.empty() || back.hosts.at(indexOf(job.nodes[0])) == "b");
            }
        }
    }

    void eachSeriesKeepsItsOwnReadingsWithTheirGpus() {
        const Gpu gpu{3, "3b:00.0", "GPU-1a", "111", "H100"};
        Records records{.hosts = {"a"}, .gpus = {Gpu{}, gpu}};
        const Metric latency{.name = "latency", .direction = Direction::lowerIsBetter};
        records.measurements = {{latency, std::vector(40, Reading{{}, GpuId{1}, 2.5, {}, {source, 9}})},
                                {{"gemm"}, {Reading{}}}};
        const auto back = stored(records);
        QCOMPARE(back.measurements.size(), 2U);
        const auto& [metric, readings] = back.measurements[0];
        QVERIFY(metric == latency && readings.size() == 40);
        QVERIFY(back.gpus.at(indexOf(readings[39].gpu)) == gpu && readings[39].value == 2.5);
        QVERIFY(readings[39].evidence == (Evidence{source, 9}));
        QVERIFY(back.measurements[1].metric == Metric{"gemm"} && back.measurements[1].readings.size() == 1);
        QVERIFY(!back.measurements[1].readings[0].value);
    }

    void anEnumThatIsOutOfRangeBecomesItsLastValue() {
        const Records records{.hosts = {"a"}, .downtimes = {Downtime{}}, .checks = {CheckResult{}}};
        const auto back =
            stored(records, "UPDATE downtime SET kind = 99; UPDATE check_result SET outcome = -1");
        QVERIFY(back.downtimes.at(0).kind == Downtime::Kind::maintenance);
        QVERIFY(back.checks.at(0).outcome == CheckResult::Outcome::failed);
    }

    /// Analyses index their lists by a downtime's node without looking at it.
    void onlyARecordThatMayLackANodeComesBackWithoutOne() {
        const Records records{.hosts = {"a"}, .downtimes = {Downtime{}}, .checks = {CheckResult{}}};
        const auto back = stored(records, "UPDATE downtime SET host = NULL");
        QVERIFY(back.checks.at(0).node == noNode);
        QVERIFY(indexOf(back.downtimes.at(0).node) < back.hosts.size());
    }
};

FAULTLINE_TEST(RecordTablesTest)

} // namespace faultline::testing

#include "record_tables_test.moc"
