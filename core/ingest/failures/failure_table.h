#pragma once

#include "core/ingest/failures/failure_words.h"
#include "core/ingest/tables/column_roles.h"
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

/// Reads the times of one table of failures: dates, epochs, or offsets from some day.
class FailureClock {
public:
    /// Warns of each assumption, and refuses the file if a guess would not be safe.
    FailureClock(Parse& file, const FailureRows& table, const FailureColumns& columns);

    /// Absent if the text is not a time.
    std::optional<Time> time(std::string_view text) const;
    /// Parses a cell of the duration column: "90", "1.5 h" or "01:30:00".
    std::optional<std::chrono::microseconds> span(std::string_view text) const;

private:
    std::optional<double> number(std::string_view text) const;
    void settleDecimalMark(Parse& file, const FailureRows& table, std::initializer_list<Field> fields);
    void settleDateOrder(Parse& file, const FailureRows& table, const FailureColumns& columns);
    void settleOffsets(Parse& file, const std::string& heading, double least, double most);

    TimeContext context_;
    DecimalMark mark_;
    /// Set if times are offsets.
    std::optional<SpanUnit> unit_;
    Time origin_;
    std::optional<SpanUnit> spanUnit_;
};

} // namespace faultline::ingest
