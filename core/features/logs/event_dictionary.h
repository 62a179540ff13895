#pragma once

#include "core/logstore/log.h"
#include "core/present/table_scan.h"

namespace faultline::logs {

/// The columns of SQL's `events`, in their order.
enum class EventField : std::uint8_t {
    time,
    micros,
    node,
    severity,
    program,
    phrase,
    signature,
    component,
    continues,
    source,
    line,
    text
};

constexpr bool isOfKind(EventField field) {
    return field >= EventField::severity && field <= EventField::continues;
}

/// The distinct values of a column that follows from a row's node, or from its kind. A value's rank is its
/// place among them, in SQLite's order.
class EventDictionary {
public:
    EventDictionary(const Log& log, EventField field);

    std::size_t rankOf(LogRow row) const {
        return ranks_[isOfNode_ ? std::min(indexOf(log_->node(row)), ranks_.size() - 1)
                                : log_->kindIndex(row)];
    }
    std::optional<std::size_t> rankOfValue(const Value& value) const;
    RowCursor::Cell cellOf(std::size_t rank) const {
        const auto* text = values_[rank].as<std::string>();
        return text != nullptr ? RowCursor::Cell(std::string_view(*text)) : RowCursor::Cell(values_[rank]);
    }

    /// Keeps the order of rows with one value, and gives where the rows of each rank end.
    std::vector<std::size_t> sort(std::vector<LogRow>& rows) const;
    /// In ascending order.
    std::vector<LogRow> rowsWith(std::span<const std::size_t> ranks, RowRange range);

private:
    const Log* log_;
    bool isOfNode_;
    std::vector<Value> values_;
    /// By kind, or by NodeId and then for no node.
    std::vector<std::uint32_t> ranks_;

    /// How many rows rowsWith() has gone through.
    std::size_t scanned_ = 0;
    /// All the log's rows after sort(), once that pays.
    std::vector<LogRow> sortedRows_;
    std::vector<std::size_t> rankEnds_;
};

/// Makes each when it is first needed.
class EventDictionaries {
public:
    EventDictionary& of(const Log& log, EventField field) {
        auto& made = made_.at(indexOf(field));
        return made ? *made : made.emplace(log, field);
    }

private:
    std::array<std::optional<EventDictionary>, indexOf(EventField::continues) + 1> made_;
};

} // namespace faultline::logs
