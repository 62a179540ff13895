#pragma once

#include "core/ingest/failures/failure_columns.h"
#include "core/ingest/failures/failure_words.h"

namespace faultline::ingest {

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
