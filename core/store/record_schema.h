#pragma once

#include <string_view>

// The tables of what is derived from a case's sources. They change freely: a case whose records were made by
// other code is made anew. Times are microseconds since 1970 in UTC. Hosts are as the source spelt them.
// Tables are private to the store; the views are for users, and docs/sql.md describes them.
namespace faultline::store {

inline constexpr std::string_view resultSchema = R"sql(
CREATE TABLE metric (
    id INTEGER PRIMARY KEY, source_id INTEGER NOT NULL REFERENCES source ON DELETE CASCADE,
    name TEXT NOT NULL, unit TEXT, hardware TEXT, gpus_per_node INTEGER, is_outcome INTEGER, lower_is_better INTEGER);
CREATE INDEX metric_source ON metric (source_id);
CREATE TABLE reading (
    metric_id INTEGER REFERENCES metric ON DELETE CASCADE, position INTEGER, host TEXT NOT NULL,
    value REAL, time INTEGER, line INTEGER,
    gpu_index INTEGER, gpu_bus TEXT, gpu_uuid TEXT, gpu_serial TEXT, gpu_model TEXT,
    PRIMARY KEY (metric_id, position)) WITHOUT ROWID;

CREATE TABLE expectation (
    source_id INTEGER REFERENCES source ON DELETE CASCADE, position INTEGER,
    metric TEXT NOT NULL, value REAL NOT NULL, line INTEGER,
    PRIMARY KEY (source_id, position)) WITHOUT ROWID;

CREATE TABLE placement (
    source_id INTEGER REFERENCES source ON DELETE CASCADE, position INTEGER,
    host TEXT NOT NULL, level TEXT, name TEXT, line INTEGER,
    PRIMARY KEY (source_id, position)) WITHOUT ROWID;

CREATE TABLE nccl_run (
    id INTEGER PRIMARY KEY, source_id INTEGER NOT NULL REFERENCES source ON DELETE CASCADE,
    line INTEGER, last_line INTEGER, time INTEGER, collective TEXT, library_version TEXT,
    ranks INTEGER, finished INTEGER, out_of_bounds INTEGER);
CREATE INDEX nccl_run_source ON nccl_run (source_id);
CREATE TABLE nccl_device (
    run_id INTEGER REFERENCES nccl_run ON DELETE CASCADE, position INTEGER, host TEXT NOT NULL,
    gpu_index INTEGER, gpu_bus TEXT, gpu_uuid TEXT, gpu_serial TEXT, gpu_model TEXT,
    PRIMARY KEY (run_id, position)) WITHOUT ROWID;
CREATE TABLE nccl_row (
    run_id INTEGER REFERENCES nccl_run ON DELETE CASCADE, position INTEGER,
    bytes INTEGER, out_of_place REAL, in_place REAL, wrong INTEGER, line INTEGER,
    PRIMARY KEY (run_id, position)) WITHOUT ROWID;
CREATE TABLE nccl_failure (
    run_id INTEGER REFERENCES nccl_run ON DELETE CASCADE, position INTEGER,
    host TEXT NOT NULL, witness INTEGER, line INTEGER,
    PRIMARY KEY (run_id, position)) WITHOUT ROWID;

CREATE VIEW sources AS
    SELECT path, hash, format, status, bytes, lines, records, skipped_lines, warnings, simulated
    FROM published_source;
CREATE VIEW measurements AS
    SELECT m.name AS metric, m.unit, r.host, r.gpu_index, r.gpu_uuid, r.value, r.time AS time_us,
           s.path AS source, r.line
    FROM published_source s JOIN metric m ON m.source_id = s.id JOIN reading r ON r.metric_id = m.id;
CREATE VIEW topology AS
    SELECT p.host, p.level, p.name, s.path AS source, p.line
    FROM published_source s JOIN placement p ON p.source_id = s.id WHERE p.name <> '';
CREATE VIEW nccl_runs AS
    SELECT r.id AS run, nullif(r.collective, '') AS collective, r.ranks, r.finished, r.time AS time_us,
           (SELECT group_concat(DISTINCT host) FROM nccl_device WHERE run_id = r.id) AS hosts,
           s.path AS source, r.line
    FROM published_source s JOIN nccl_run r ON r.source_id = s.id;
CREATE VIEW nccl_results AS
    SELECT r.id AS run, w.bytes AS size_bytes, w.out_of_place AS busbw_out_of_place,
           w.in_place AS busbw_in_place, w.wrong, s.path AS source, w.line
    FROM published_source s JOIN nccl_run r ON r.source_id = s.id JOIN nccl_row w ON w.run_id = r.id;
)sql";

// A log's lines are not rows: log_chunk holds their columns, beside the text_chunk of the same lines.
// A job's hosts are one text, joined by commas: a row for each would be most of the case.
inline constexpr std::string_view eventSchema = R"sql(
CREATE TABLE log (
    source_id INTEGER PRIMARY KEY REFERENCES source ON DELETE CASCADE,
    year INTEGER, earliest INTEGER, latest INTEGER, hosts BLOB NOT NULL, shapes BLOB NOT NULL);
CREATE TABLE log_chunk (
    source_id INTEGER NOT NULL REFERENCES source ON DELETE CASCADE, first_line INTEGER NOT NULL,
    lines INTEGER NOT NULL, zstd BLOB NOT NULL, UNIQUE (source_id, first_line));
CREATE TABLE alias (
    source_id INTEGER REFERENCES source ON DELETE CASCADE, position INTEGER,
    name TEXT NOT NULL, node TEXT NOT NULL, line INTEGER,
    PRIMARY KEY (source_id, position)) WITHOUT ROWID;

CREATE VIEW aliases AS
    SELECT a.name AS alias, a.node AS host, s.path AS source, a.line
    FROM published_source s JOIN alias a ON a.source_id = s.id;

CREATE TABLE job (
    source_id INTEGER REFERENCES source ON DELETE CASCADE, position INTEGER, line INTEGER,
    id TEXT NOT NULL, raw_id TEXT, name TEXT, user TEXT, queue TEXT, state TEXT,
    submit_time INTEGER, start_time INTEGER, end_time INTEGER, hosts TEXT,
    cpus INTEGER, exit_code INTEGER, signal INTEGER, inferred INTEGER,
    PRIMARY KEY (source_id, position)) WITHOUT ROWID;

CREATE TABLE downtime (
    source_id INTEGER REFERENCES source ON DELETE CASCADE, position INTEGER, line INTEGER,
    host TEXT NOT NULL, start_time INTEGER NOT NULL, end_time INTEGER, kind INTEGER, origin INTEGER,
    cause TEXT, category TEXT, is_return INTEGER,
    PRIMARY KEY (source_id, position)) WITHOUT ROWID;

CREATE VIEW jobs AS
    SELECT j.id, nullif(j.name, '') AS name, nullif(j.user, '') AS user, nullif(j.queue, '') AS queue,
           nullif(j.state, '') AS state, j.submit_time AS submit_us, j.start_time AS start_us,
           j.end_time AS end_us, nullif(j.hosts, '') AS hosts, j.cpus, j.exit_code, j.signal,
           s.path AS source, j.line
    FROM published_source s JOIN job j ON j.source_id = s.id;
CREATE VIEW job_nodes AS
    SELECT j.id, h.value AS host, j.state, j.start_us, j.end_us, j.source, j.line
    FROM jobs j, json_each('["' || replace(j.hosts, ',', '","') || '"]') h;
CREATE VIEW downtimes AS
    SELECT d.host, d.start_time AS start_us, d.end_time AS end_us,
           CASE d.kind WHEN 0 THEN 'down' WHEN 1 THEN 'drain' ELSE 'maintenance' END AS kind,
           CASE d.origin WHEN 0 THEN 'scheduler' ELSE 'table' END AS origin,
           nullif(d.cause, '') AS cause, nullif(d.category, '') AS category, s.path AS source, d.line
    FROM published_source s JOIN downtime d ON d.source_id = s.id WHERE NOT d.is_return;
)sql";

} // namespace faultline::store
