#pragma once

#include "core/ingest/tables/table_reader.h"

#include <map>

namespace faultline::ingest {

/// One column, or several that are joined with hyphens.
struct Field {
    std::vector<std::size_t> columns;

    explicit operator bool() const { return !columns.empty(); }
    /// The joined cells of a row; empty if any of them is.
    std::string of(const TableReader::Row& row) const;
};

/// Which columns hold what.
struct ColumnRoles {
    Field node, gpu, time, metric, unit, sku, uuid, serial, bus;
    std::vector<std::size_t> values;
    std::map<std::string, Field> levels;
    bool guessed = true;
};

/// The column, or the columns of "A+B", that `--map` means by `name`. Empty if one is not there.
Field findField(const std::vector<std::string>& columns, std::string_view name);

/// Whether `--map` names columns of this table. A map that is meant for another table of the import does not.
bool isMapped(const std::vector<std::string>& columns, std::span<const Assignment> map);

/// From `--map`, or else by a safe guess. Otherwise it refuses the file, and says how to assign the columns.
ColumnRoles assignColumns(Parse& file, const TableReader& table, bool mayIgnoreMap);

/// Whether `text` is a time, with the day or the month first.
bool readsAsTime(std::string_view text);

/// The decimal mark of the value columns. Refuses the file if it cannot be told and matters.
DecimalMark decimalMarkFor(Parse& file, const TableReader& table, const ColumnRoles& roles);

/// How to read the time column. Refuses the file if day and month cannot be told apart.
TimeContext timeContextFor(Parse& file, const TableReader& table, const ColumnRoles& roles);

} // namespace faultline::ingest
