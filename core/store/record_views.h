#pragma once

#include <string_view>

namespace faultline::store {

/// What users' SQL may rely on, as docs/sql.md describes it. The tables below these views are private.
inline constexpr std::string_view recordViews = R"sql(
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
CREATE VIEW aliases AS
    SELECT a.name AS alias, a.node AS host, s.path AS source, a.line
    FROM published_source s JOIN alias a ON a.source_id = s.id;
CREATE VIEW nccl_runs AS
    SELECT r.id AS run, nullif(r.collective, '') AS collective, r.ranks, r.finished, r.time AS time_us,
           (SELECT group_concat(DISTINCT host) FROM nccl_device WHERE nccl_run_id = r.id) AS hosts,
           s.path AS source, r.line
    FROM published_source s JOIN nccl_run r ON r.source_id = s.id;
CREATE VIEW nccl_results AS
    SELECT r.id AS run, w.bytes AS size_bytes, w.out_of_place AS busbw_out_of_place,
           w.in_place AS busbw_in_place, w.wrong, s.path AS source, w.line
    FROM published_source s JOIN nccl_run r ON r.source_id = s.id JOIN nccl_row w ON w.nccl_run_id = r.id;
CREATE VIEW jobs AS
    SELECT j.id, nullif(j.name, '') AS name, nullif(j.user, '') AS user, nullif(j.queue, '') AS queue,
           nullif(j.state, '') AS state, j.submit_time AS submit_us, j.start_time AS start_us,
           j.end_time AS end_us, nullif(j.hosts, '') AS hosts, j.cpus, j.exit_code, j.signal,
           s.path AS source, j.line, j.gpus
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
CREATE VIEW checks AS
    SELECT nullif(c.host, '') AS host, c.time AS time_us, c.tool, c.name,
           CASE c.outcome WHEN 0 THEN 'passed' WHEN 1 THEN 'noted' WHEN 2 THEN 'incomplete' ELSE 'failed' END AS outcome,
           CASE c.part_kind WHEN 1 THEN 'GPU ' ELSE '' END || nullif(c.part_name, '') AS part,
           nullif(c.detail, '') AS detail, c.value, nullif(c.action, '') AS action,
           nullif(c.job, '') AS job, s.path AS source, c.line
    FROM published_source s JOIN check_result c ON c.source_id = s.id;
CREATE VIEW sensors AS
    SELECT n.metric, nullif(n.unit, '') AS unit, nullif(n.component, '') AS component, nullif(n.gpu, '') AS gpu,
           nullif(n.part, '') AS part, n.samples, n.first_time AS first_us, n.last_time AS last_us,
           n.least AS min, n.mean, n.greatest AS max, s.path AS source, n.line
    FROM published_source s JOIN sensor n ON n.source_id = s.id;
)sql";

} // namespace faultline::store
