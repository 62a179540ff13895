#pragma once

#include "core/cluster/records.h"
#include "core/store/sqlite.h"

namespace faultline::store {

/// By name, the SQL that made each table and view.
using Layout = std::map<std::string, std::string>;
Layout layoutOf(Database& database);

struct RecordSchema {
    /// A table whose rows are deleted with the row of `parent` that `column` refers to.
    struct Table {
        std::string name;
        std::string column;
        std::string parent;
    };

    std::string script;
    std::vector<Table> tables;
    /// Those that users' SQL may rely on.
    std::vector<std::string> views;
    Layout layout;
};
const RecordSchema& recordSchema();

/// All but logs, which PendingImport writes while their files are read.
void writeRecords(Database& database, SourceId source, const Records& records);
/// Those of every published source. Each row that is read is added, whole, to `digest`, unless that is null.
Records readRecords(Database& database, Digest* digest);

/// The whole rows that published sources have in a table that starts with source_id, in their order.
Query publishedRows(Database& database, std::string_view table);

} // namespace faultline::store
