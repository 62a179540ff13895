#pragma once

#include "core/base/value.h"
#include "core/cluster/ids.h"

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace faultline {

/// Who sees a column: the window, the terminal and reports are for people; JSON and CSV are for programs.
enum class Audience : std::uint8_t { everyone, people, programs };

struct Column {
    std::string key;
    std::string title;
    /// Called only for the rows that are shown, from any thread. It must own the data that it reads.
    std::function<Value(std::size_t row)> cell;
    int decimals = 2;
    Audience audience = Audience::everyone;
    std::string help = {};
    enum class Look : std::uint8_t {
        plain,
        /// The cell's text is from sparkline().
        sparkline,
        /// It takes whatever width the others leave.
        stretched
    };
    Look look = Look::plain;
};

/// A table as data, from which the window, the terminal, JSON, CSV and reports all render.
struct Table {
    std::string title;
    std::size_t rows = 0;
    std::vector<Column> columns;
    /// What each row stands for, if anything.
    std::function<Ref(std::size_t row)> ref = {};
    /// Set by ranked() and cutTo(), so that a table can be cut more than once.
    struct Ranking;
    std::shared_ptr<const Ranking> ranking = {};

    /// Only the columns that `audience` sees.
    Table shownTo(Audience audience) const;
    /// Only the rows from `first`, at most `count` of them.
    Table slice(std::size_t first, std::size_t count) const;
    /// Only these rows, in this order.
    Table pick(std::vector<std::size_t> chosen) const;
    /// The same table, which cutTo() then cuts to the first rows of `order`. `titleWhenCut` says what those
    /// are: "The latest failures".
    Table ranked(std::string titleWhenCut, std::vector<std::size_t> order) const;
    /// As ranked(), for a table whose last rows matter most.
    Table rankedFromEnd(std::string titleWhenCut) const;
    /// At most this many rows, in the table's own order, under a title that says which of how many they are.
    Table cutTo(std::size_t most) const;
    /// The cells of a row that programs see, under their keys.
    Value record(std::size_t row) const;
    /// A list with a record for each row, for JSON.
    Value records() const;
};

/// Counts as bars of text, "▁▃█ ▁", scaled to the greatest. Only 0 is blank.
std::string sparkline(std::span<const std::uint32_t> counts);

/// Tables with the same columns, one under the other.
Table stacked(std::string title, std::vector<Table> parts);

/// A small table from cells already worked out. Each heading is a key and a title.
Table tableOf(std::string title, const std::vector<std::pair<std::string, std::string>>& headings,
              std::vector<Value::List> rows, int decimals = 2);

} // namespace faultline
