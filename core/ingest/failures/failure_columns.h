#pragma once

#include "core/ingest/failures/failure_rows.h"
#include "core/ingest/tables/column_roles.h"

namespace faultline::ingest {

/// Which columns of a table of failures hold what.
struct FailureColumns {
    Field node, start, end, duration, cause, category;
    /// Says whether each row is a failure's start or its end.
    Field event;
    std::map<std::string, Field> levels;
    bool guessed = true;
};

/// From `--map`, if that names columns of this table, or else from the headings and cells.
FailureColumns failureColumns(const FailureRows& table, std::span<const Assignment> map);

/// Whether the table lists failures, as opposed to measurements, jobs or log lines, which also have nodes and
/// times.
bool listsFailures(const FailureRows& table, const ReadOptions& options);

} // namespace faultline::ingest
