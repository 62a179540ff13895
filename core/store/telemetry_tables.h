#pragma once

#include "core/cluster/record_builder.h"
#include "core/store/sqlite.h"

namespace faultline::store {

// Samples are not rows: sample_chunk holds some tens of thousands of one sensor's in each BLOB.
inline constexpr std::string_view telemetrySchema = R"sql(
CREATE TABLE sensor (
    source_id INTEGER REFERENCES source ON DELETE CASCADE, position INTEGER, line INTEGER,
    component TEXT NOT NULL, is_node INTEGER, places TEXT, gpu TEXT, part TEXT, metric TEXT NOT NULL, unit TEXT,
    samples INTEGER, first_time INTEGER, last_time INTEGER, least REAL, mean REAL, greatest REAL,
    PRIMARY KEY (source_id, position)) WITHOUT ROWID;
CREATE TABLE sample_chunk (
    source_id INTEGER NOT NULL REFERENCES source ON DELETE CASCADE, sensor INTEGER NOT NULL,
    position INTEGER NOT NULL, zstd BLOB NOT NULL, UNIQUE (source_id, sensor, position));
)sql";

void writeTelemetry(Database& database, SourceId source, const Records& records);
/// Without the samples.
void readTelemetry(Database& database, RecordBuilder& out);

} // namespace faultline::store
