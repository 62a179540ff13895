#pragma once

#include "core/workbench/workbench.h"

namespace faultline {

struct SqlAnswer {
    /// Its columns are keyed and titled by the query's.
    Table table;
    /// There were more rows than were asked for.
    bool cut = false;
};

/// Runs one query that only reads, over the whole case. The question gives the clocks, aliases and
/// signatures.
SqlAnswer runSql(Workbench& workbench, const Request& request, std::string_view sql, std::size_t mostRows,
                 const Progress& progress);

/// A query that lists the tables and their columns.
inline constexpr std::string_view schemaQuery = "SELECT t.name AS \"table\", (SELECT group_concat(name, ', "
                                                "') FROM pragma_table_info(t.name)) AS columns\n"
                                                "FROM sqlite_schema t ORDER BY 1";

} // namespace faultline
