#pragma once

#include "core/present/table.h"
#include "core/request/request.h"

namespace faultline {

struct SqlAnswer {
    /// Its columns are keyed and titled by the query's.
    Table table;
    /// There were more rows than were asked for.
    bool cut = false;
};

/// Runs one query that only reads, over the whole case. The request gives the clocks, aliases and
/// signatures.
SqlAnswer runSql(const Request& request, std::string_view sql, std::size_t mostRows);

/// A query that lists the tables and their columns.
inline constexpr std::string_view schemaQuery = "SELECT t.name AS \"table\", (SELECT group_concat(name, ', "
                                                "') FROM pragma_table_info(t.name)) AS columns\n"
                                                "FROM sqlite_schema t ORDER BY 1";

} // namespace faultline
