#pragma once

#include "core/base/progress.h"
#include "core/present/table.h"
#include "core/present/table_scan.h"
#include "core/store/case_file.h"

namespace faultline::store {

/// How a derived table gives a time. Declared `TEXT COLLATE moment`, it compares with any spelling of one.
inline constexpr const char* sortableTime = "%Y-%m-%dT%H:%M:%E6SZ";

/// A table for SQL that is worked out and not stored.
struct DerivedTable {
    std::string name;
    /// Each is a name and a type, as in "line INTEGER".
    std::vector<std::string> columns;
    /// Called only if a query reads it. The keys of its columns are the names above.
    std::function<Table()> make;
    /// If there is one, it serves in place of `make`.
    std::shared_ptr<ScannedTable> scanned = nullptr;
};

struct QueryResult {
    std::vector<std::string> columns;
    std::vector<Value::List> rows;
    /// There were more rows than were asked for.
    bool cut = false;
};

/// Runs users' SQL. A query never touches the case's own connection: it runs in a private database that
/// holds copies of the documented views, so it can change nothing and holds up nobody.
class Console {
public:
    /// The table `samples` comes with every console.
    Console(CaseFile& file, std::vector<DerivedTable> derived);

    /// One statement that only reads.
    QueryResult run(std::string_view sql, std::size_t mostRows, const Progress& progress) const;

private:
    void copyViews(Database& sandbox, std::string_view sql) const;

    CaseFile* file_;
    std::vector<DerivedTable> derived_;
};

} // namespace faultline::store
