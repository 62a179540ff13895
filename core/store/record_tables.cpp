#include "core/store/record_tables.h"

#include "core/cluster/record_builder.h"
#include "core/store/check_tables.h"
#include "core/store/job_tables.h"
#include "core/store/log_tables.h"
#include "core/store/telemetry_tables.h"

namespace faultline::store {
namespace {

Gpu gpuFrom(const Query& row, int first) {
    return {row.maybe<int>(first), row.text(first + 1), row.text(first + 2), row.text(first + 3),
            row.text(first + 4)};
}

Evidence evidenceFrom(const Query& row, int source, int line) {
    return {row.get<SourceId>(source), row.get<LineNumber>(line)};
}

void writeMeasurements(Database& database, SourceId source, const Records& records) {
    for (const auto& [metric, readings] : records.measurements) {
        const auto lowerIsBetter =
            metric.direction ? std::optional(metric.direction == Direction::lowerIsBetter) : std::nullopt;
        database.run("INSERT INTO metric VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", source, metric.name,
                     metric.unit, metric.hardware, metric.gpusPerNode, metric.kind == Metric::Kind::outcome,
                     lowerIsBetter);
        const auto id = database.lastRowId();
        std::size_t position = 0;
        for (const auto& reading : readings) {
            const auto& gpu = records.gpus[indexOf(reading.gpu)];
            database.run("INSERT INTO reading VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, position++,
                         records.hosts[indexOf(reading.node)], reading.value, reading.time,
                         reading.evidence.line, gpu.index, gpu.bus, gpu.uuid, gpu.serial, gpu.model);
        }
    }
}

void readMeasurements(Database& database, RecordBuilder& out) {
    auto metrics =
        database.query("SELECT m.* FROM metric m JOIN published_source s ON s.id = source_id ORDER BY m.id");
    while (metrics.step()) {
        Measurements series{{metrics.text(2), metrics.text(3), metrics.text(4), metrics.get<std::size_t>(5),
                             metrics.get<bool>(6) ? Metric::Kind::outcome : Metric::Kind::quantity}};
        if (!metrics.isNull(7)) {
            series.metric.direction =
                metrics.get<bool>(7) ? Direction::lowerIsBetter : Direction::higherIsBetter;
        }
        const auto source = metrics.get<SourceId>(1);
        auto row =
            database.query("SELECT * FROM reading WHERE metric_id = ? ORDER BY position", metrics.integer(0));
        while (row.step()) {
            series.readings.push_back({out.node(row.view(2)),
                                       out.gpu(gpuFrom(row, 6)),
                                       row.maybe<double>(3),
                                       row.maybe<Time>(4),
                                       {source, row.get<LineNumber>(5)}});
        }
        out.records.measurements.push_back(std::move(series));
    }
}

void writeNcclRun(Database& database, SourceId source, const NcclRun& run, const Records& records) {
    database.run("INSERT INTO nccl_run VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", source, run.evidence.line,
                 run.lastLine, run.time, run.collective, run.libraryVersion, run.ranks, run.finished,
                 run.outOfBounds);
    const auto id = database.lastRowId();
    std::size_t position = 0;
    for (const auto& device : run.devices) {
        const auto& gpu = records.gpus[indexOf(device.gpu)];
        database.run("INSERT INTO nccl_device VALUES (?, ?, ?, ?, ?, ?, ?, ?)", id, position++,
                     records.hosts[indexOf(device.node)], gpu.index, gpu.bus, gpu.uuid, gpu.serial,
                     gpu.model);
    }
    for (const auto& row : run.rows) {
        database.run("INSERT INTO nccl_row VALUES (?, ?, ?, ?, ?, ?, ?)", id, position++, row.bytes,
                     row.outOfPlace, row.inPlace, row.wrong, row.line);
    }
    for (const auto& failure : run.failures) {
        database.run("INSERT INTO nccl_failure VALUES (?, ?, ?, ?, ?)", id, position++,
                     records.hosts[indexOf(failure.node)], failure.witness, failure.line);
    }
}

void readNcclRuns(Database& database, RecordBuilder& out) {
    auto runs = database.query(
        "SELECT r.* FROM nccl_run r JOIN published_source s ON s.id = source_id ORDER BY r.id");
    while (runs.step()) {
        const auto id = runs.integer(0);
        NcclRun run{.evidence = evidenceFrom(runs, 1, 2),
                    .lastLine = runs.get<LineNumber>(3),
                    .time = runs.maybe<Time>(4),
                    .collective = runs.text(5),
                    .libraryVersion = runs.text(6),
                    .ranks = runs.get<std::size_t>(7),
                    .finished = runs.get<bool>(8),
                    .outOfBounds = runs.integer(9)};
        for (auto row = database.query("SELECT * FROM nccl_device WHERE run_id = ? ORDER BY position", id);
             row.step();) {
            run.devices.push_back({out.node(row.view(2)), out.gpu(gpuFrom(row, 3))});
        }
        for (auto row = database.query("SELECT * FROM nccl_row WHERE run_id = ? ORDER BY position", id);
             row.step();) {
            run.rows.push_back({row.get<std::uint64_t>(2), row.maybe<double>(3), row.maybe<double>(4),
                                row.maybe<std::int64_t>(5), row.get<LineNumber>(6)});
        }
        for (auto row = database.query("SELECT * FROM nccl_failure WHERE run_id = ? ORDER BY position", id);
             row.step();) {
            run.failures.push_back({out.node(row.view(2)), row.get<bool>(3), row.get<LineNumber>(4)});
        }
        out.records.ncclRuns.push_back(std::move(run));
    }
}

} // namespace

void writeRecords(Database& database, SourceId source, const Records& records) {
    writeMeasurements(database, source, records);
    writeChecks(database, source, records);
    writeJobsAndDowntimes(database, source, records);
    writeTelemetry(database, source, records);
    for (const auto& run : records.ncclRuns) {
        writeNcclRun(database, source, run, records);
    }
    std::size_t position = 0;
    for (const auto& expectation : records.expectations) {
        database.run("INSERT INTO expectation VALUES (?, ?, ?, ?, ?)", source, position++, expectation.metric,
                     expectation.value, expectation.evidence.line);
    }
    for (const auto& placement : records.placements) {
        database.run("INSERT INTO placement VALUES (?, ?, ?, ?, ?, ?)", source, position++,
                     records.hosts[indexOf(placement.node)], placement.level, placement.group,
                     placement.evidence.line);
    }
    for (const auto& alias : records.aliases) {
        database.run("INSERT INTO alias VALUES (?, ?, ?, ?, ?)", source, position++, alias.name, alias.node,
                     alias.evidence.line);
    }
}

Records readRecords(Database& database, Digest* digest) {
    RecordBuilder out;
    out.records.jobs.reserve(static_cast<std::size_t>(database.integer("SELECT count(*) FROM job")));
    const Digesting digesting(database, digest);
    readMeasurements(database, out);
    readNcclRuns(database, out);
    readChecks(database, out);
    readJobsAndDowntimes(database, out);
    for (auto row = database.query(
             "SELECT * FROM expectation "
             "WHERE source_id IN (SELECT id FROM published_source) ORDER BY source_id, position");
         row.step();) {
        out.records.expectations.push_back({row.text(2), row.real(3), evidenceFrom(row, 0, 4)});
    }
    for (auto row = database.query(
             "SELECT * FROM placement "
             "WHERE source_id IN (SELECT id FROM published_source) ORDER BY source_id, position");
         row.step();) {
        out.records.placements.push_back(
            {out.node(row.view(2)), row.text(3), row.text(4), evidenceFrom(row, 0, 5)});
    }
    for (auto row = database.query(
             "SELECT * FROM alias "
             "WHERE source_id IN (SELECT id FROM published_source) ORDER BY source_id, position");
         row.step();) {
        out.records.aliases.push_back({row.text(2), row.text(3), evidenceFrom(row, 0, 4)});
    }
    readTelemetry(database, out);
    readLogFiles(database, out);
    return std::move(out.records);
}

} // namespace faultline::store
