#pragma once

#include "app/pull/server.h"

#include <span>

namespace faultline::pull::clickhouse {

using Row = std::span<const std::string>;

/// Runs a query, and gives `take` each row of `width` cells. It is one attempt of Server::retry().
void forEachRow(Server& server, const std::string& query, std::size_t width,
                const std::function<void(Row)>& take);
/// For a short answer.
std::vector<std::vector<std::string>> rowsOf(Server& server, const std::string& query, std::size_t width);

/// A table of log lines, as pieces of SQL.
struct LogTable {
    /// For people, and to tell one pull from another.
    std::string name;
    /// A table, or a SELECT in brackets.
    std::string from;
    /// The user's own; empty if there is none.
    std::string condition;

    std::string time;
    /// DateTime, DateTime64, or else the column holds a number.
    std::string timeType;
    /// How many of the column's units make a second.
    std::int64_t ticksPerSecond = 1;

    /// Each gives a String. The last two may be empty.
    std::string node;
    std::string message;
    std::string severity;
    std::string program;

    /// Microseconds since 1970.
    std::string micros() const;
    /// It tests the column itself, so that the table's index serves.
    std::string within(Period span) const;
};

/// `query` is a table, a SELECT, a condition or empty. Finds the table and its columns, as far as the user
/// has not named them.
LogTable findLogTable(Server& server, const Wanted& wanted, const std::string& query);

} // namespace faultline::pull::clickhouse
