#include "core/store/schema.h"

#include "core/base/text.h"
#include "core/store/record_tables.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace faultline::store {
namespace {

constexpr std::int64_t applicationId = 0x464C544E; // "FLTN"

// What cannot be derived. A change to this text is a new format, and source_table.cpp must go on reading the
// old one. Times are microseconds since 1970 in UTC. A chunk of a log has forms, stamps and, in `zstd`,
// numbers: see blocks/format.h. Any other has only its text, in `zstd`.
constexpr std::string_view keptSchema = R"sql(
CREATE TABLE setting (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE document (key TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE seal (part INTEGER PRIMARY KEY, digest INTEGER NOT NULL);

CREATE TABLE import (
    id INTEGER PRIMARY KEY AUTOINCREMENT, touched INTEGER NOT NULL, published INTEGER NOT NULL DEFAULT 0);

CREATE TABLE source (
    id INTEGER PRIMARY KEY AUTOINCREMENT, import_id INTEGER NOT NULL REFERENCES import ON DELETE CASCADE,
    path TEXT, hash TEXT, host TEXT, date INTEGER, format TEXT, options TEXT, status TEXT,
    bytes INTEGER, lines INTEGER, records INTEGER, skipped_lines INTEGER, warnings TEXT,
    kept INTEGER, needs_columns INTEGER, simulated INTEGER, modified INTEGER, imported INTEGER,
    provenance TEXT, blanked_secrets INTEGER, reader TEXT);
CREATE VIEW published_source AS
    SELECT * FROM source WHERE import_id IN (SELECT id FROM import WHERE published);

CREATE TABLE text_chunk (
    id INTEGER PRIMARY KEY, source_id INTEGER NOT NULL REFERENCES source ON DELETE CASCADE,
    first_line INTEGER NOT NULL, forms BLOB, stamps BLOB, zstd BLOB NOT NULL, UNIQUE (source_id, first_line));
)sql";

/// The first table or view that the database lacks or has otherwise; empty if there is none.
std::string firstDifference(Database& database, const Layout& wanted) {
    const auto own = layoutOf(database);
    for (const auto& [name, sql] : wanted) {
        if (const auto found = own.find(name); found == own.end() || found->second != sql) {
            return name;
        }
    }
    return {};
}

const Layout& keptLayout() {
    static const auto layout = [] {
        Database model(":memory:", "the schema", true);
        model.execute(keptSchema);
        return layoutOf(model);
    }();
    return layout;
}

/// The same for format 4, which has no seals.
std::string firstDifferenceInFormat4(Database& database) {
    const auto isTable = [&](std::string_view name) {
        return database.integer(
                   "SELECT count(*) FROM sqlite_schema WHERE name = ? AND sql LIKE 'CREATE TABLE %'", name) ==
               1;
    };
    for (const std::string_view name : {"setting", "document", "import", "source", "text_chunk", "log"}) {
        if (!isTable(name)) {
            return std::string(name);
        }
    }
    if (isTable("seal")) {
        database.refuseDamaged("the number of its format is damaged");
    }
    return {};
}

void copyRows(Database& from, Database& to, std::string_view table) {
    std::vector<std::string> columns;
    for (auto row = from.query("SELECT name FROM pragma_table_info(?)", table); row.step();) {
        columns.push_back(identifier(row.view(0)));
    }
    from.query(fmt::format("SELECT {} FROM {}", fmt::join(columns, ", "), identifier(table)))
        .copyRowsTo(to, table);
}

} // namespace

void createCase(Database& database) {
    // The file then shrinks by what a newer copy of a source replaces.
    database.execute("PRAGMA auto_vacuum = FULL");
    Transaction transaction(database);
    if (formatOf(database) == 0) {
        database.execute(keptSchema);
        database.execute(recordSchema().script);
        database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId,
                                     currentFormat));
    }
    transaction.commit();
}

std::size_t formatOf(Database& database) {
    const Transaction reading(database, Transaction::Purpose::read);
    const auto id = database.integer("PRAGMA application_id");
    const auto version = database.integer("PRAGMA user_version");
    if (id == 0 && version == 0 && database.integer("SELECT count(*) FROM sqlite_schema") == 0) {
        return 0;
    }
    if (id != applicationId || version < 1) {
        database.refuse("not a Faultline case, but some other program's SQLite database");
    }
    if (static_cast<std::size_t>(version) > currentFormat) {
        database.refuse(fmt::format("saved by a newer Faultline (case format {}; this one reads up to {}): "
                                    "update to open it",
                                    version, currentFormat));
    }
    if (version != currentFormat && version != releasedFormat) {
        database.refuse(fmt::format(
            "case format {} was never released, and cannot be read: import its files into a new case",
            version));
    }
    return static_cast<std::size_t>(version);
}

void checkLayout(Database& database, std::size_t format) {
    const auto changed = format == currentFormat ? firstDifference(database, keptLayout())
                                                 : firstDifferenceInFormat4(database);
    if (!changed.empty()) {
        database.refuseDamaged(
            fmt::format("damage or another program has changed or removed its table or view '{}'", changed));
    }
}

bool recordLayoutFits(Database& database) {
    return firstDifference(database, recordSchema().layout).empty();
}

void copyAdditions(Database& from, Database& to) {
    // Such a table may refer to rows of ours, which get new numbers.
    to.execute("PRAGMA foreign_keys = OFF");
    Transaction transaction(to);
    for (auto row = from.query(
             "SELECT name, type, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite!_%' ESCAPE '!' "
             "AND (sql LIKE 'CREATE TABLE %' OR sql LIKE 'CREATE VIEW %' OR sql LIKE 'CREATE %INDEX %') "
             "AND type <> 'trigger' ORDER BY type <> 'table'");
         row.step();) {
        const auto name = row.text(0);
        if (to.integer("SELECT count(*) FROM sqlite_schema WHERE name = ? COLLATE NOCASE", name) > 0) {
            continue;
        }
        // Unlike execute(), this runs only the first statement of what a stranger's case says.
        to.run(row.text(2));
        if (row.view(1) == "table") {
            copyRows(from, to, name);
        }
    }
    transaction.commit();
    to.execute("PRAGMA foreign_keys = ON");
}

} // namespace faultline::store
