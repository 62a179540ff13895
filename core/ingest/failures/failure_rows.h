#pragma once

#include "core/ingest/tables/table_reader.h"

namespace faultline::ingest {

/// A whole table of failures, from delimited text, JSON Lines or a JSON list. It is not streamed, since a
/// failure's start and end may be in any rows.
struct FailureRows {
    std::vector<std::string> columns;
    std::vector<TableReader::Row> rows;
    LineNumber headerLine = 0;

    /// Nested keys become columns such as "fault_type.Class".
    void addObject(LineNumber line, const Value& object);
};

/// The first rows of one table that a file may hold.
struct SampledRows {
    /// The key of a JSON list; absent for a table that TableReader reads.
    std::optional<std::string> key;
    FailureRows table;
};
std::vector<SampledRows> sampleRows(const Sample& sample);

} // namespace faultline::ingest
