#pragma once

#include "core/base/value.h"

#include <memory>
#include <variant>

// A table for SQL that is too long to be read whole for each query, and so is told what the query wants.
namespace faultline {

/// Columns are counted as the table declares them.
struct TableScan {
    enum class Test : std::uint8_t { equal, atLeast, atMost, like, glob, regexp };
    struct Condition {
        std::size_t column = 0;
        Test test = Test::equal;
        /// A row must pass with one of them. Each is text, a whole number or, for a column of times, a Time.
        /// Null stands for any other value.
        std::vector<Value> values;
    };
    /// The query tests each row again, so a table may ignore any of them.
    std::vector<Condition> conditions;

    struct Order {
        std::size_t column = 0;
        bool descending = false;
    };
    /// As SQLite sorts: nulls are least, and text goes by its bytes.
    std::optional<Order> order;
};

class RowCursor {
public:
    /// A view is of text that lasts as long as the table, and so need not be copied.
    using Cell = std::variant<std::string_view, Value>;

    virtual ~RowCursor() = default;
    virtual std::size_t rows() const = 0;
    /// The same for a row of the table in every scan.
    virtual std::size_t id(std::size_t row) const = 0;
    virtual Cell cell(std::size_t row, std::size_t column) = 0;
};

class ScannedTable {
public:
    virtual ~ScannedTable() = default;

    /// Roughly the share of the rows that such a condition leaves. 1 if the table would ignore it.
    virtual double shareLeftBy(std::size_t column, TableScan::Test test) const = 0;
    virtual bool canOrderBy(std::size_t column) const = 0;
    /// Only this may take long. The table must outlive the cursor.
    virtual std::unique_ptr<RowCursor> scan(const TableScan& wanted) = 0;
};

} // namespace faultline
