#pragma once

#include "core/base/error.h"
#include "core/base/time.h"

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

// Ownership and errors for SQLite's C API.
namespace faultline::store {

/// The case itself cannot be read or written. Unlike a bad input file, this ends an import.
class CaseError : public Error {
public:
    using Error::Error;
};

/// The sum of the hashes of some rows. Rows can be added and taken away in any order.
using Digest = std::uint64_t;

/// The case's bytes are not those that were written.
class CaseDamage : public CaseError {
public:
    using CaseError::CaseError;
};

struct Blob {
    std::string_view bytes;
};

class Database;

/// One use of a prepared statement, which it resets when it goes.
class Query {
public:
    Query(const Database& database, sqlite3_stmt* statement) : database_(&database), statement_(statement) {}

    /// False after the last row.
    bool step();

    bool isNull(int column) const;
    std::int64_t integer(int column) const;
    double real(int column) const;
    /// Valid until the next step.
    std::string_view view(int column) const;
    std::string text(int column) const { return std::string(view(column)); }
    /// Each is an identifier().
    std::vector<std::string> columnNames() const;

    template <typename T>
    T get(int column) const {
        if constexpr (std::floating_point<T>) {
            return real(column);
        } else if constexpr (std::same_as<T, Time>) {
            return timeFromMicros(integer(column));
        } else {
            return static_cast<T>(integer(column));
        }
    }
    template <typename T>
    std::optional<T> maybe(int column) const {
        return isNull(column) ? std::nullopt : std::optional(get<T>(column));
    }

    /// Inserts the remaining rows into the columns of the same names of a table in another database.
    void copyRowsTo(Database& other, std::string_view table);

    void bind(int position, double value);
    void bind(int position, std::string_view value);
    void bind(int position, Blob value);
    void bind(int position, Time value) { bindInteger(position, microsOf(value)); }
    template <typename T>
        requires std::integral<T> || std::is_enum_v<T>
    void bind(int position, T value) {
        bindInteger(position, static_cast<std::int64_t>(value));
    }
    template <typename T>
    void bind(int position, const std::optional<T>& value) {
        if (value) {
            bind(position, *value);
        }
    }

private:
    Digest hashOfRow() const;

    struct Reset {
        void operator()(sqlite3_stmt* statement) const;
    };
    void bindInteger(int position, std::int64_t value);

    const Database* database_;
    std::unique_ptr<sqlite3_stmt, Reset> statement_;
};

/// A connection, for one thread at a time.
class Database {
public:
    /// An empty `path` makes a private database that goes when it is closed. Errors start with `name`.
    Database(const std::string& path, std::string name, bool create);

    /// Statements without parameters.
    void execute(std::string_view script);

    /// Prepares `sql` once, and binds `values` to its parameters.
    template <typename... Values>
    Query query(std::string_view sql, const Values&... values) {
        Query bound(*this, prepared(sql));
        [[maybe_unused]] int position = 0;
        (bound.bind(++position, values), ...);
        return bound;
    }
    template <typename... Values>
    void run(std::string_view sql, const Values&... values) {
        query(sql, values...).step();
    }
    /// The first column of the first row, or 0.
    template <typename... Values>
    std::int64_t integer(std::string_view sql, const Values&... values) {
        auto row = query(sql, values...);
        return row.step() ? row.integer(0) : 0;
    }

    std::int64_t lastRowId() const;
    bool inTransaction() const;
    bool isReadOnly() const;
    /// Does nothing outside a transaction.
    void rollBack() noexcept;
    void copyTo(Database& other);
    /// A large cache holds a batch of writes, or a query's sorting. A reader of a case seldom needs a page
    /// twice, and fresh memory for each would cost more than reading it.
    enum class Cache : std::uint8_t { small, large };
    void setCache(Cache size) noexcept;

    const std::string& name() const { return name_; }
    void rename(std::string name) { name_ = std::move(name); }
    sqlite3* handle() const { return connection_.get(); }
    /// Throws unless `code` is one of SQLite's successes.
    void check(int code) const;
    [[noreturn]] void refuse(std::string_view cause) const;
    /// `what` is a clause such as "its notes are damaged".
    [[noreturn]] void refuseDamaged(std::string_view what) const;

private:
    friend class Query;
    friend class Digesting;

    struct Close {
        void operator()(sqlite3* connection) const;
        void operator()(sqlite3_stmt* statement) const;
    };
    sqlite3_stmt* prepared(std::string_view sql);

    std::string name_;
    std::unique_ptr<sqlite3, Close> connection_;
    std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
    Digest* digest_ = nullptr;
};

/// While it lives, every row that the database gives is added to `digest`, unless that is null.
class Digesting {
public:
    Digesting(Database& database, Digest* digest) : database_(&database) { database.digest_ = digest; }
    Digesting(const Digesting&) = delete;
    Digesting& operator=(const Digesting&) = delete;
    ~Digesting() { database_->digest_ = nullptr; }

private:
    Database* database_;
};

/// In quotes, so that any text can name a column.
std::string identifier(std::string_view name);

/// Keeps all other connections out, also between transactions.
class ExclusiveLock {
public:
    explicit ExclusiveLock(Database& database);
    ExclusiveLock(const ExclusiveLock&) = delete;
    ExclusiveLock& operator=(const ExclusiveLock&) = delete;
    ~ExclusiveLock();

private:
    Database* database_;
};

/// Rolls back unless committed. Inside another transaction it is a part of that one.
class Transaction {
public:
    enum class Purpose : std::uint8_t { read, write };

    explicit Transaction(Database& database, Purpose purpose = Purpose::write);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    void commit();

private:
    Database* database_;
    bool open_;
};

} // namespace faultline::store
