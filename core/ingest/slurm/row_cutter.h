#pragma once

#include "core/ingest/slurm/listing.h"

namespace faultline::ingest::slurm {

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
