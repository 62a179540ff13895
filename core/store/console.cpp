#include "core/store/console.h"

#include "core/base/text.h"
#include "core/store/derived_tables.h"
#include "core/store/record_tables.h"
#include "core/store/sample_table.h"

#include <re2/re2.h>
#include <sqlite3.h>

#include <map>

namespace faultline::store {
namespace {

constexpr int stepsBetweenChecks = 20'000;

int allowOnlyReading(void* /*unused*/, int action, const char* subject, const char* /*detail*/,
                     const char* /*database*/, const char* /*view*/) {
    const bool reads = action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION ||
                       action == SQLITE_RECURSIVE;
    const bool describes = action == SQLITE_PRAGMA && lower(subject).starts_with("table_");
    // SQLite asks this of itself when it first meets a table-valued function such as json_each.
    const bool declares = action == SQLITE_UPDATE && std::string_view(subject) == "sqlite_master";
    return reads || describes || declares ? SQLITE_OK : SQLITE_DENY;
}

std::string_view textOf(sqlite3_value* value) {
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_value_text(value));
    return {bytes, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

/// `text REGEXP pattern`
void matchRegex(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL || sqlite3_value_type(arguments[1]) == SQLITE_NULL) {
        return;
    }
    if (const auto* known = static_cast<const RE2*>(sqlite3_get_auxdata(context, 0))) {
        sqlite3_result_int(context, RE2::PartialMatch(textOf(arguments[1]), *known) ? 1 : 0);
        return;
    }
    auto pattern = std::make_unique<RE2>(textOf(arguments[0]), RE2::Quiet);
    if (!pattern->ok()) {
        sqlite3_result_error(context, ("not a regular expression: " + pattern->error()).c_str(), -1);
        return;
    }
    sqlite3_result_int(context, RE2::PartialMatch(textOf(arguments[1]), *pattern) ? 1 : 0);
    sqlite3_set_auxdata(context, 0, pattern.release(), [](void* kept) { delete static_cast<RE2*>(kept); });
}

/// In the one form in which times sort as text. A query compares every row with the same few, so they are
/// kept.
std::string asSortableTime(std::string_view text) {
    if (text.size() == std::string_view("2026-03-01T04:05:06.000000Z").size() && text[10] == 'T' &&
        text[19] == '.' && text.ends_with('Z')) {
        return std::string(text);
    }
    constexpr std::size_t mostKept = 64;
    thread_local std::map<std::string, std::string, std::less<>> kept;
    if (const auto found = kept.find(text); found != kept.end()) {
        return found->second;
    }
    if (kept.size() >= mostKept) {
        kept.clear();
    }
    const auto time = parseTime(text);
    return kept[std::string(text)] = time ? formatUtc(sortableTime, *time) : std::string(text);
}

/// The collation `moment`, by which '2026-03-01 04:05' equals that time however it is spelt.
int compareTimes(void* /*unused*/, int firstSize, const void* first, int secondSize, const void* second) {
    return asSortableTime({static_cast<const char*>(first), static_cast<std::size_t>(firstSize)})
        .compare(asSortableTime({static_cast<const char*>(second), static_cast<std::size_t>(secondSize)}));
}

Value valueAt(sqlite3_stmt* statement, int column) {
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER: return sqlite3_column_int64(statement, column);
    case SQLITE_FLOAT: return sqlite3_column_double(statement, column);
    case SQLITE_NULL: return {};
    default: return toUtf8(textOf(sqlite3_column_value(statement, column)));
    }
}

using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

[[noreturn]] void refuseChange() {
    fail("SQL: a case is read-only here, so only queries such as SELECT can be run");
}

[[noreturn]] void refuseQuery(sqlite3* connection) {
    if (sqlite3_errcode(connection) == SQLITE_AUTH ||
        contains(sqlite3_errmsg(connection), "may not be modified")) {
        refuseChange();
    }
    fail("SQL: {}", sqlite3_errmsg(connection));
}

/// Takes the first statement off `sql`. Null if there is none.
Statement prepareFirst(sqlite3* connection, std::string_view& sql) {
    sqlite3_stmt* statement = nullptr;
    const char* rest = nullptr;
    if (sqlite3_prepare_v2(connection, sql.data(), static_cast<int>(sql.size()), &statement, &rest) !=
        SQLITE_OK) {
        refuseQuery(connection);
    }
    sql = {rest, sql.data() + sql.size()};
    return {statement, sqlite3_finalize};
}

Statement prepareOnly(sqlite3* connection, std::string_view sql) {
    auto statement = trim(sql).empty() ? Statement(nullptr, sqlite3_finalize) : prepareFirst(connection, sql);
    if (!statement) {
        fail("SQL: there is no query");
    }
    if (sqlite3_stmt_readonly(statement.get()) == 0) {
        refuseChange();
    }
    if (prepareFirst(connection, sql)) {
        fail("SQL: give one query at a time");
    }
    return statement;
}

} // namespace

Console::Console(CaseFile& file, std::vector<DerivedTable> derived)
    : file_(&file), derived_(std::move(derived)) {
    derived_.push_back(sampleTable(file));
}

void Console::copyViews(Database& sandbox, std::string_view sql) const {
    const auto wanted = lower(sql);
    const std::scoped_lock lock(file_->mutex_);
    auto& stored = *file_->database_;
    const Transaction reading(stored, Transaction::Purpose::read);
    Transaction writing(sandbox);
    for (const std::string_view view : recordSchema().views) {
        auto row = stored.query(fmt::format("SELECT * FROM {}", view));
        sandbox.execute(fmt::format("CREATE TABLE {} ({})", view, join(row.columnNames(), ", ")));
        // A query cannot read a table without spelling its name.
        if (contains(wanted, view)) {
            row.copyRowsTo(sandbox, view);
        }
    }
    writing.commit();
}

QueryResult Console::run(std::string_view sql, std::size_t mostRows, const Progress& progress) const {
    DerivedTables derived(derived_);
    Database sandbox("", "SQL", true);
    sandbox.setCache(Database::Cache::large);
    copyViews(sandbox, sql);
    sandbox.check(sqlite3_create_collation(sandbox.handle(), "moment", SQLITE_UTF8, nullptr, compareTimes));
    derived.addTo(sandbox);

    auto* connection = sandbox.handle();
    sandbox.check(sqlite3_create_function(connection, "regexp", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                          nullptr, matchRegex, nullptr, nullptr));
    sqlite3_set_authorizer(connection, allowOnlyReading, nullptr);
    sqlite3_progress_handler(
        connection, stepsBetweenChecks,
        [](void* watched) { return static_cast<const Progress*>(watched)->cancelled() ? 1 : 0; },
        const_cast<Progress*>(&progress));

    const auto statement = prepareOnly(connection, sql);
    QueryResult result;
    const int columns = sqlite3_column_count(statement.get());
    for (int column = 0; column < columns; ++column) {
        result.columns.push_back(toUtf8(sqlite3_column_name(statement.get(), column)));
    }
    int code = sqlite3_step(statement.get());
    for (; code == SQLITE_ROW && result.rows.size() < mostRows; code = sqlite3_step(statement.get())) {
        auto& row = result.rows.emplace_back();
        for (int column = 0; column < columns; ++column) {
            row.push_back(valueAt(statement.get(), column));
        }
    }
    progress.throwIfCancelled();
    derived.throwIfFailed();
    if (code != SQLITE_ROW && code != SQLITE_DONE) {
        refuseQuery(connection);
    }
    result.cut = code == SQLITE_ROW;
    return result;
}

} // namespace faultline::store
