#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The words that people use in their tables of failures. Letter case and punctuation are ignored.
namespace faultline::ingest {

/// What a column's heading suggests that it holds.
struct FailureHeading {
    /// `node`, `time`, `end`, `duration`, `cause` or `category`; empty for none.
    std::string_view role;
    /// Of several columns for one role, the lowest is the likeliest.
    std::size_t rank = 0;
    /// Only a table of failures would have this heading.
    bool telling = false;
};
FailureHeading failureHeading(std::string_view heading);

/// Whether text has a word such as "fault" or "outage".
bool speaksOfFailure(std::string_view text);

enum class Edge : std::uint8_t { start, end };
/// "fault_start" and "down" start a failure; "fault_end" and "repaired" end one.
std::optional<Edge> edgeOf(std::string_view cell);

/// "Scheduled maintenance", but not "unplanned maintenance" or "bad DIMM, swap planned".
bool namesPlannedWork(std::string_view cause);

struct SpanUnit {
    std::string_view name;
    double seconds = 0;
};
/// From "d", or from a heading such as "start_day" or "Downtime (min)".
std::optional<SpanUnit> spanUnitIn(std::string_view text);

} // namespace faultline::ingest
