#pragma once

#include "core/ingest/tables/table_reader.h"

namespace faultline::ingest {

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
