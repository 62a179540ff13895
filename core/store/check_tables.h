#pragma once

#include "core/cluster/record_builder.h"
#include "core/store/sqlite.h"

namespace faultline::store {

inline constexpr std::string_view checkSchema = R"sql(
CREATE TABLE check_result (
    source_id INTEGER REFERENCES source ON DELETE CASCADE, position INTEGER, line INTEGER,
    host TEXT NOT NULL, time INTEGER, tool TEXT, name TEXT, illness TEXT, outcome INTEGER,
    part TEXT, serial TEXT, detail TEXT, value REAL, action TEXT, job TEXT,
    part_kind INTEGER, fault TEXT, model TEXT,
    PRIMARY KEY (source_id, position)) WITHOUT ROWID;

CREATE VIEW checks AS
    SELECT nullif(c.host, '') AS host, c.time AS time_us, c.tool, c.name,
           CASE c.outcome WHEN 0 THEN 'passed' WHEN 1 THEN 'noted' WHEN 2 THEN 'incomplete' ELSE 'failed' END AS outcome,
           nullif(c.part, '') AS part, nullif(c.detail, '') AS detail, c.value, nullif(c.action, '') AS action,
           nullif(c.job, '') AS job, s.path AS source, c.line
    FROM published_source s JOIN check_result c ON c.source_id = s.id;
)sql";

void writeChecks(Database& database, SourceId source, const Records& records);
void readChecks(Database& database, RecordBuilder& out);

} // namespace faultline::store
