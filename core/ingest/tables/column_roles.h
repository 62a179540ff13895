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

/// What the user said of this one column, if anything.
std::optional<Direction> directionGiven(const ReadOptions& options, std::string_view column);

/// Whether `text` is a time, with the day or the month first.
bool readsAsTime(std::string_view text);

/// The decimal mark of the value columns. Refuses the file if it cannot be told and matters.
DecimalMark decimalMarkFor(Parse& file, const TableReader& table, const ColumnRoles& roles);
/// The same, for a reader that finds its own header.
DecimalMark decimalMarkFor(Parse& file, const TableLayout& layout, const std::deque<TableReader::Row>& rows,
                           std::span<const std::size_t> values);

/// How to read the time column. Refuses the file if day and month cannot be told apart.
TimeContext timeContextFor(Parse& file, const TableReader& table, const ColumnRoles& roles);

struct ColumnGuess {
    /// As the user would give them with `--map`.
    std::vector<Assignment> map;
    /// Why the guess is not safe to act on; empty if it is.
    std::string doubt;
    /// The columns that have no role, such as text and row numbers.
    std::vector<std::string> unused;
};

ColumnGuess guessColumns(const TableReader& table);

/// Whether a role is a level of the topology, which is any role but the fixed ones.
bool isLevelRole(std::string_view role);

/// Whether the cell is missing, or is the -1 that an all-numeric table has for an unknown position.
bool isUnknownPlace(std::string_view cell);

/// True for a pass, false for a failure; absent for any other word.
std::optional<bool> parseOutcome(std::string_view cell);

} // namespace faultline::ingest
