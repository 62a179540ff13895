#pragma once

#include "core/store/console.h"

struct sqlite3_index_info;
struct sqlite3_value;

// Passes a query's conditions and order from SQLite's planner down to a table.
namespace faultline::store {

/// For a virtual table's xBestIndex.
void choosePlan(const DerivedTable& described, const ScannedTable& table, sqlite3_index_info& plan);
/// For its xFilter, which gets the text of the plan that was chosen and the values of its conditions.
TableScan scanOf(const DerivedTable& described, std::string_view plan,
                 std::span<sqlite3_value* const> values);

} // namespace faultline::store
