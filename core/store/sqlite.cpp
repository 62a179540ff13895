#include "core/store/sqlite.h"

#include <fmt/ranges.h>
#include <sqlite3.h>
#include <xxhash.h>

#include <bit>
#include <cerrno>

namespace faultline::store {
namespace {

constexpr int lockWaitMilliseconds = 15'000;

std::string causeOf(int code, sqlite3* connection) {
    switch (code) {
    case SQLITE_NOTADB:
        return "not a Faultline case. To read a data file, give it a name that does not end in .faultline";
    case SQLITE_BUSY: return "another program is writing to this case: try again when it has finished";
    case SQLITE_FULL: return "the disk is full; the case is as it was before this step";
    case SQLITE_IOERR:
        return "the disk failed, is full or is over its quota; the case is as it was before this step";
    case SQLITE_READONLY: return "the case is read-only: save a copy to change it";
    case SQLITE_CANTOPEN:
        return "cannot be opened: " + std::generic_category().message(sqlite3_system_errno(connection));
    default: return sqlite3_errcode(connection) == code ? sqlite3_errmsg(connection) : sqlite3_errstr(code);
    }
}

/// SQLite takes NFS without its lock daemon for a case that is in use, and Lustre without flock for a broken
/// disk. So a lock is tried here, where errno still tells.
bool lacksLocks(sqlite3* connection) {
    sqlite3_file* file = nullptr;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    if (file == nullptr || file->pMethods == nullptr) {
        return false;
    }
    errno = 0;
    if (file->pMethods->xLock(file, SQLITE_LOCK_SHARED) != SQLITE_OK) {
        return errno == ENOLCK || errno == ENOSYS || errno == EOPNOTSUPP;
    }
    file->pMethods->xUnlock(file, SQLITE_LOCK_NONE);
    return false;
}

} // namespace

void Query::Reset::operator()(sqlite3_stmt* statement) const {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
}

bool Query::step() {
    const int code = sqlite3_step(statement_.get());
    database_->check(code);
    if (code == SQLITE_ROW && database_->digest_ != nullptr) {
        *database_->digest_ += hashOfRow();
    }
    return code == SQLITE_ROW;
}

// Cases hold these hashes, so they are part of the format.
Digest Query::hashOfRow() const {
    Digest hash = 0;
    for (int column = 0, count = sqlite3_column_count(statement_.get()); column < count; ++column) {
        auto* value = sqlite3_column_value(statement_.get(), column);
        const int type = sqlite3_value_type(value);
        const auto seed = hash + static_cast<Digest>(type);
        if (type == SQLITE_TEXT || type == SQLITE_BLOB) {
            const auto* bytes = sqlite3_value_blob(value);
            hash = XXH3_64bits_withSeed(bytes, static_cast<std::size_t>(sqlite3_value_bytes(value)), seed);
        } else {
            const auto bits = type == SQLITE_FLOAT ? std::bit_cast<sqlite3_int64>(sqlite3_value_double(value))
                                                   : sqlite3_value_int64(value);
            hash = XXH3_64bits_withSeed(&bits, sizeof bits, seed);
        }
    }
    return hash;
}

bool Query::isNull(int column) const {
    return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}
std::int64_t Query::integer(int column) const {
    return sqlite3_column_int64(statement_.get(), column);
}
double Query::real(int column) const {
    return sqlite3_column_double(statement_.get(), column);
}

std::string_view Query::view(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

std::vector<std::string> Query::columnNames() const {
    std::vector<std::string> names(static_cast<std::size_t>(sqlite3_column_count(statement_.get())));
    for (std::size_t column = 0; column < names.size(); ++column) {
        names[column] = identifier(sqlite3_column_name(statement_.get(), static_cast<int>(column)));
    }
    return names;
}

void Query::copyRowsTo(Database& other, std::string_view table) {
    const auto columns = columnNames();
    const auto sql = fmt::format("INSERT INTO {} ({}) VALUES ({})", identifier(table),
                                 fmt::join(columns, ", "), fmt::join(std::vector(columns.size(), '?'), ", "));
    while (step()) {
        auto insert = other.query(sql);
        for (int column = 0; column < std::ssize(columns); ++column) {
            other.check(sqlite3_bind_value(insert.statement_.get(), column + 1,
                                           sqlite3_column_value(statement_.get(), column)));
        }
        insert.step();
    }
}

void Query::bind(int position, double value) {
    database_->check(sqlite3_bind_double(statement_.get(), position, value));
}

void Query::bind(int position, std::string_view value) {
    // A null pointer would bind NULL, not empty text.
    database_->check(sqlite3_bind_text64(statement_.get(), position, value.empty() ? "" : value.data(),
                                         value.size(), value.empty() ? SQLITE_STATIC : SQLITE_TRANSIENT,
                                         SQLITE_UTF8));
}

void Query::bind(int position, Blob value) {
    database_->check(sqlite3_bind_blob64(statement_.get(), position, value.bytes.data(), value.bytes.size(),
                                         SQLITE_TRANSIENT));
}

void Query::bindInteger(int position, std::int64_t value) {
    database_->check(sqlite3_bind_int64(statement_.get(), position, value));
}

void Database::Close::operator()(sqlite3* connection) const {
    sqlite3_close_v2(connection);
}
void Database::Close::operator()(sqlite3_stmt* statement) const {
    sqlite3_finalize(statement);
}

Database::Database(const std::string& path, std::string name, bool create) : name_(std::move(name)) {
    // SQLite's tally of its memory takes a lock for each allocation, and nothing here reads it.
    [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    // Even a reader asks for write access: only so can it roll back what a killed writer left.
    // SQLite falls back to reading where the file is protected.
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
    sqlite3* opened = nullptr;
    const int code = sqlite3_open_v2(path.c_str(), &opened, flags, nullptr);
    connection_.reset(opened);
    check(code);
    if (lacksLocks(opened)) {
        refuse(
            "its file system has no file locks, which a case needs: keep the case on a local disk, or mount "
            "Lustre with flock and NFS with its lock service running");
    }
    sqlite3_busy_timeout(opened, lockWaitMilliseconds);
    // A case may come from a stranger: nothing in its schema gets to run.
    sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
    execute("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");
}

void Database::execute(std::string_view script) {
    check(sqlite3_exec(connection_.get(), std::string(script).c_str(), nullptr, nullptr, nullptr));
}

sqlite3_stmt* Database::prepared(std::string_view sql) {
    auto found = statements_.find(sql);
    if (found == statements_.end()) {
        sqlite3_stmt* statement = nullptr;
        check(sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement,
                                 nullptr));
        found = statements_.emplace(sql, statement).first;
    }
    return found->second.get();
}

std::int64_t Database::lastRowId() const {
    return sqlite3_last_insert_rowid(connection_.get());
}
bool Database::inTransaction() const {
    return sqlite3_get_autocommit(connection_.get()) == 0;
}
bool Database::isReadOnly() const {
    return sqlite3_db_readonly(connection_.get(), "main") == 1;
}

void Database::rollBack() noexcept {
    if (inTransaction()) {
        sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    }
}

void Database::setCache(Cache size) noexcept {
    sqlite3_exec(connection_.get(),
                 size == Cache::large ? "PRAGMA cache_size = -32000" : "PRAGMA cache_size = -2000", nullptr,
                 nullptr, nullptr);
}

void Database::copyTo(Database& other) {
    auto* backup = sqlite3_backup_init(other.connection_.get(), "main", connection_.get(), "main");
    if (backup == nullptr) {
        other.refuse(sqlite3_errmsg(other.connection_.get()));
    }
    const int code = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    other.check(code);
}

void Database::check(int code) const {
    if (code == SQLITE_CORRUPT) {
        refuseDamaged("the case is damaged or cut short");
    }
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
        refuse(causeOf(code, connection_.get()));
    }
}

void Database::refuse(std::string_view cause) const {
    throw CaseError(fmt::format("{}: {}", name_, cause));
}

void Database::refuseDamaged(std::string_view what) const {
    throw CaseDamage(fmt::format("{}: {}: restore the case from a copy", name_, what));
}

std::string identifier(std::string_view name) {
    std::string quoted = "\"";
    for (const char c : name) {
        quoted.append(c == '"' ? 2 : 1, c);
    }
    return quoted + '"';
}

ExclusiveLock::ExclusiveLock(Database& database) : database_(&database) {
    database.execute("BEGIN EXCLUSIVE; PRAGMA locking_mode = EXCLUSIVE; COMMIT");
}

ExclusiveLock::~ExclusiveLock() {
    // The lock goes at the next read.
    sqlite3_exec(database_->handle(), "PRAGMA locking_mode = NORMAL; PRAGMA user_version", nullptr, nullptr,
                 nullptr);
}

Transaction::Transaction(Database& database, Purpose purpose)
    : database_(&database), open_(!database.inTransaction()) {
    if (open_) {
        database.execute(purpose == Purpose::write ? "BEGIN IMMEDIATE" : "BEGIN");
    }
}

Transaction::~Transaction() {
    if (open_) {
        database_->rollBack();
    }
}

void Transaction::commit() {
    if (open_) {
        database_->execute("COMMIT");
        open_ = false;
    }
}

} // namespace faultline::store
