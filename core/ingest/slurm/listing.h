#pragma once

#include "core/ingest/format.h"

#include <functional>

// The tables that sacct, sacctmgr and sinfo print. The user chooses their columns and nothing is quoted, so a
// row is split by checking which cells fit which columns.
namespace faultline::ingest::slurm {

/// A column that a format reads, or whose values help to locate the others.
struct Wanted {
    /// Its headings, in lower case and without punctuation. If a table has two of them, the first counts.
    std::string_view headings;
    /// Whether a cell can belong to this column. Null accepts any cell without a delimiter.
    bool (*fits)(std::string_view cell) = nullptr;
};

/// Where the cells of a table's rows are.
struct Listing {
    struct Column {
        std::string heading;
        /// Its index among the wanted columns.
        std::optional<std::size_t> wanted;
        /// Users write it, so it may hold the delimiter and line breaks.
        bool isText = false;
        bool (*fits)(std::string_view cell) = nullptr;
        /// Where it starts, if columns have fixed widths.
        std::size_t start = 0;
    };

    std::vector<Column> columns;
    /// Empty if the columns are separated by blanks.
    std::string delimiter;
    /// Each row ends with the delimiter, as with -p.
    bool closed = false;
    /// The last line before the rows; 0 if there is no header.
    LineNumber headerLine = 0;

    bool has(std::size_t wanted) const;
    std::size_t wantedCount() const;
};

/// The layout of a header line and, if there is one, the rule of dashes under it.
Listing listingOf(std::string_view header, std::string_view rule, std::span<const Wanted> wanted);
/// The layout of the first line near the start that has two wanted headings and that `accept` accepts.
std::optional<Listing> findListing(const Sample& sample, std::span<const Wanted> wanted,
                                   const std::function<bool(const Listing&)>& accept);

/// `cells` are in the order of the wanted columns, and empty for those that the table lacks.
using RowVisitor = std::function<void(LineNumber line, std::span<const std::string_view> cells)>;

/// Visits each row. A row that does not fit, or for which `visit` throws, is counted as skipped.
void readListing(Parse& file, Listing listing, std::span<const Wanted> wanted, const RowVisitor& visit);

/// Splits `text` into views of it. An empty delimiter means any run of blanks.
void splitAt(std::string_view text, std::string_view delimiter, std::vector<std::string_view>& parts);

/// Cuts the rows of one listing into its columns.
class RowCutter {
public:
    RowCutter(Listing listing, std::size_t wanted) : listing_(std::move(listing)), cells_(wanted) {}

    const Listing& listing() const { return listing_; }

    /// False if there is no safe way to give each column a cell that fits it.
    bool cut(std::string_view row);
    /// The wanted cells of the last row. They are valid as long as that row, and until the next cut().
    std::span<const std::string_view> cells() const { return cells_; }
    /// Whether the last row also fits another way, which differs only in free text such as names.
    bool isInDoubt() const { return inDoubt_; }
    /// Why the last cut failed.
    const std::string& fault() const { return fault_; }
    /// Whether a row that failed cannot be the first part of a longer one.
    bool hasEnoughCells(std::string_view row);

private:
    using Cells = std::vector<std::string_view>;

    bool cutAtWidths(std::string_view row);
    bool cutAroundSurplus();
    bool share(std::size_t column, std::size_t part, bool earlyFirst, Cells& cells,
               std::vector<bool>& tried) const;
    bool take(const Cells& cells);

    Listing listing_;
    Cells cells_;
    std::string_view row_;
    Cells parts_;
    std::vector<std::string> unquoted_;
    std::string fault_;
    bool inDoubt_ = false;
};

} // namespace faultline::ingest::slurm
