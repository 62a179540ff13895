#include "core/store/derived_tables.h"

#include "core/base/text.h"
#include "core/store/scan_plan.h"

#include <sqlite3.h>

#include <algorithm>

namespace faultline::store {
namespace {

/// A table that is made when it is first read, and is always read whole.
class WholeTable : public ScannedTable {
public:
    explicit WholeTable(const DerivedTable& described) : described_(&described) {}

    double shareLeftBy(std::size_t /*column*/, TableScan::Test /*test*/) const override { return 1; }
    bool canOrderBy(std::size_t /*column*/) const override { return false; }
    std::unique_ptr<RowCursor> scan(const TableScan& /*wanted*/) override {
        if (!made_) {
            made_ = inDeclaredOrder(described_->make());
        }
        return std::make_unique<AllRows>(*made_);
    }

private:
    class AllRows : public RowCursor {
    public:
        explicit AllRows(const Table& table) : table_(&table) {}

        std::size_t rows() const override { return table_->rows; }
        std::size_t id(std::size_t row) const override { return row; }
        Cell cell(std::size_t row, std::size_t column) override {
            return table_->columns.at(column).cell(row);
        }

    private:
        const Table* table_;
    };

    Table inDeclaredOrder(const Table& table) const {
        Table ordered{"", table.rows};
        for (const auto& column : described_->columns) {
            const auto place =
                std::ranges::find(table.columns, words(column).at(0), &Column::key) - table.columns.begin();
            ordered.columns.push_back(table.columns.at(static_cast<std::size_t>(place)));
        }
        return ordered;
    }

    const DerivedTable* described_;
    std::optional<Table> made_;
};

struct VirtualTable : sqlite3_vtab {
    DerivedTables::Entry* entry = nullptr;
};

struct Cursor : sqlite3_vtab_cursor {
    std::unique_ptr<RowCursor> rows;
    std::size_t count = 0;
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

int planScan(sqlite3_vtab* table, sqlite3_index_info* plan) {
    auto& entry = *static_cast<VirtualTable*>(table)->entry;
    return guarded(entry, [&] { choosePlan(*entry.described, *entry.table, *plan); });
}

int startScan(sqlite3_vtab_cursor* handle, int /*number*/, const char* plan, int count,
              sqlite3_value** arguments) {
    auto& cursor = cursorOf(handle);
    auto& entry = cursor.entry();
    return guarded(entry, [&] {
        cursor.row = cursor.count = 0;
        cursor.rows =
            entry.table->scan(scanOf(*entry.described, plan, {arguments, static_cast<std::size_t>(count)}));
        cursor.count = cursor.rows->rows();
    });
}

int readCell(sqlite3_vtab_cursor* handle, sqlite3_context* context, int column) {
    auto& cursor = cursorOf(handle);
    return guarded(cursor.entry(), [&] {
        const auto cell = cursor.rows->cell(cursor.row, static_cast<std::size_t>(column));
        if (const auto* text = std::get_if<std::string_view>(&cell)) {
            sqlite3_result_text(context, text->data(), static_cast<int>(text->size()), SQLITE_STATIC);
        } else {
            give(context, std::get<Value>(cell));
        }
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
        [](sqlite3_vtab_cursor* cursor) { return cursorOf(cursor).row >= cursorOf(cursor).count ? 1 : 0; },
    .xColumn = readCell,
    .xRowid =
        [](sqlite3_vtab_cursor* cursor, sqlite3_int64* id) {
            *id = static_cast<sqlite3_int64>(cursorOf(cursor).rows->id(cursorOf(cursor).row));
            return SQLITE_OK;
        }};

} // namespace

DerivedTables::DerivedTables(std::span<const DerivedTable> tables) {
    for (const auto& table : tables) {
        entries_.push_back({&table, table.scanned ? table.scanned : std::make_shared<WholeTable>(table)});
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
