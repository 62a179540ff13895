#pragma once

#include "core/store/console.h"

#include <deque>
#include <exception>

namespace faultline::store {

/// Shows described tables to SQLite as virtual tables. It must outlive the database.
class DerivedTables {
public:
    explicit DerivedTables(std::span<const DerivedTable> tables);

    void addTo(Database& database);
    /// Exceptions cannot pass through SQLite, so one from a table waits here.
    void throwIfFailed() const;

    struct Entry {
        const DerivedTable* described = nullptr;
        std::shared_ptr<ScannedTable> table;
        std::exception_ptr failure;
    };

private:
    std::deque<Entry> entries_;
};

} // namespace faultline::store
