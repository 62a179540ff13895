#include "core/store/derived_tables.h"

#include "core/base/text.h"

#include <sqlite3.h>

#include <algorithm>

namespace faultline::store {
namespace {

struct VirtualTable : sqlite3_vtab {
    DerivedTables::Entry* entry = nullptr;
};

struct Cursor : sqlite3_vtab_cursor {
    std::size_t row = 0;

    DerivedTables::Entry& entry() const { return *static_cast<VirtualTable*>(pVtab)->entry; }
};

Cursor& cursorOf(sqlite3_vtab_cursor* cursor) {
    return *static_cast<Cursor*>(cursor);
}

template <typename Action>
int guarded(DerivedTables::Entry& entry, Action action) {
    try {
        action();
        return SQLITE_OK;
    } catch (...) {
        entry.failure = std::current_exception();
        return SQLITE_ERROR;
    }
}

void give(sqlite3_context* context, const Value& value) {
    if (const auto* integer = value.as<std::int64_t>()) {
        sqlite3_result_int64(context, *integer);
    } else if (const auto* flag = value.as<bool>()) {
        sqlite3_result_int(context, *flag ? 1 : 0);
    } else if (const auto* real = value.as<double>()) {
        sqlite3_result_double(context, *real);
    } else if (!value.isNull()) {
        const auto text =
            value.as<Time>() != nullptr ? formatUtc(sortableTime, *value.as<Time>()) : value.text();
        sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    }
}

int connectTable(sqlite3* connection, void* entry, int /*count*/, const char* const* /*arguments*/,
                 sqlite3_vtab** table, char** /*error*/) {
    auto made = std::make_unique<VirtualTable>();
    made->entry = static_cast<DerivedTables::Entry*>(entry);
    const int code = sqlite3_declare_vtab(
        connection, fmt::format("CREATE TABLE x ({})", join(made->entry->described->columns, ", ")).c_str());
    *table = code == SQLITE_OK ? made.release() : nullptr;
    return code;
}

int disconnectTable(sqlite3_vtab* table) {
    delete static_cast<VirtualTable*>(table);
    return SQLITE_OK;
}

/// Every read is a scan. Calling it dear makes SQLite scan once, and index the other side of a join.
int planScan(sqlite3_vtab* /*table*/, sqlite3_index_info* plan) {
    plan->estimatedCost = 1e7;
    plan->estimatedRows = 1'000'000;
    return SQLITE_OK;
}

Table inDeclaredOrder(const Table& table, std::span<const std::string> declared) {
    Table ordered{"", table.rows};
    for (const auto& column : declared) {
        const auto place =
            std::ranges::find(table.columns, words(column).at(0), &Column::key) - table.columns.begin();
        ordered.columns.push_back(table.columns.at(static_cast<std::size_t>(place)));
    }
    return ordered;
}

int startScan(sqlite3_vtab_cursor* cursor, int /*plan*/, const char* /*name*/, int /*count*/,
              sqlite3_value** /*arguments*/) {
    cursorOf(cursor).row = 0;
    auto& entry = cursorOf(cursor).entry();
    return guarded(entry, [&] {
        if (!entry.made) {
            entry.made = inDeclaredOrder(entry.described->make(), entry.described->columns);
        }
    });
}

int readCell(sqlite3_vtab_cursor* cursor, sqlite3_context* context, int column) {
    auto& entry = cursorOf(cursor).entry();
    return guarded(entry, [&] {
        give(context, entry.made->columns.at(static_cast<std::size_t>(column)).cell(cursorOf(cursor).row));
    });
}

constexpr sqlite3_module tableModule{
    .iVersion = 1,
    .xCreate = connectTable,
    .xConnect = connectTable,
    .xBestIndex = planScan,
    .xDisconnect = disconnectTable,
    .xDestroy = disconnectTable,
    .xOpen =
        [](sqlite3_vtab*, sqlite3_vtab_cursor** cursor) {
            *cursor = new Cursor{};
            return SQLITE_OK;
        },
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
            delete &cursorOf(cursor);
            return SQLITE_OK;
        },
    .xFilter = startScan,
    .xNext =
        [](sqlite3_vtab_cursor* cursor) {
            ++cursorOf(cursor).row;
            return SQLITE_OK;
        },
    .xEof =
        [](sqlite3_vtab_cursor* cursor) {
            return cursorOf(cursor).row >= cursorOf(cursor).entry().made->rows ? 1 : 0;
        },
    .xColumn = readCell,
    .xRowid =
        [](sqlite3_vtab_cursor* cursor, sqlite3_int64* id) {
            *id = static_cast<sqlite3_int64>(cursorOf(cursor).row);
            return SQLITE_OK;
        }};

} // namespace

DerivedTables::DerivedTables(std::span<const DerivedTable> tables) {
    for (const auto& table : tables) {
        entries_.push_back({&table});
    }
}

void DerivedTables::addTo(Database& database) {
    for (auto& entry : entries_) {
        const auto& name = entry.described->name;
        database.check(
            sqlite3_create_module(database.handle(), ("derived_" + name).c_str(), &tableModule, &entry));
        database.execute(fmt::format("CREATE VIRTUAL TABLE {0} USING derived_{0}", name));
    }
}

void DerivedTables::throwIfFailed() const {
    for (const auto& entry : entries_) {
        if (entry.failure) {
            std::rethrow_exception(entry.failure);
        }
    }
}

} // namespace faultline::store
