#pragma once

#include "core/catalog/secret_list.h"

namespace faultline::catalog {

/// Tracks a table that has a column of secrets, from its headings to its last row.
class SecretColumns {
public:
    struct Cell {
        std::string_view heading;
        std::string_view text;
    };

    /// Absent unless the line is a row of headings, one of which matches `kind.heading`.
    static std::optional<SecretColumns> under(std::string_view line, const SecretKind& kind, bool startsFile);

    /// The next line's cells in the columns of secrets. Absent when the table has ended.
    std::optional<std::vector<Cell>> cellsOf(std::string_view line);

private:
    struct Column {
        std::size_t index = 0;
        std::string heading;
        /// The offsets of its heading and of the next heading.
        std::size_t from = 0;
        std::size_t until = 0;
    };

    bool readHeadings(std::string_view line, const SecretKind& kind);
    std::vector<std::string_view> split(std::string_view line);
    bool isEndedBy(std::string_view line, std::span<const std::string_view> cells, bool followsBlank) const;
    std::optional<std::vector<Cell>> alignedCellsOf(std::string_view line,
                                                    std::span<const std::string_view> cells) const;

    /// A space where the columns are aligned.
    char delimiter_ = ' ';
    bool startsFile_ = false;
    std::size_t width_ = 0;
    std::string firstHeading_;
    LazyPattern beside_;
    std::vector<Column> columns_;
    bool followsBlank_ = false;
    /// The index of a quoted cell that goes on in the next line.
    std::optional<std::size_t> openCell_;
};

} // namespace faultline::catalog
