#include "core/base/text.h"
#include "core/ingest/slurm/listing.h"

#include <algorithm>

namespace faultline::ingest::slurm {
namespace {

/// The search for the cells that hold the extra delimiters takes quadratic time.
constexpr std::size_t mostSurplusDelimiters = 500;

bool fitsColumn(const Listing::Column& column, std::string_view cell) {
    return column.isText ||
           (cell.find('\n') == std::string_view::npos && (column.fits == nullptr || column.fits(cell)));
}

} // namespace

void splitAt(std::string_view text, std::string_view delimiter, std::vector<std::string_view>& parts) {
    if (delimiter.empty()) {
        parts = words(text);
        return;
    }
    parts.clear();
    for (auto end = text.find(delimiter); end != std::string_view::npos; end = text.find(delimiter)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + delimiter.size());
    }
    parts.push_back(text);
}

bool RowCutter::cut(std::string_view row) {
    const auto& delimiter = listing_.delimiter;
    const auto width = listing_.columns.size();
    inDoubt_ = false;
    row_ = row;
    if (delimiter.empty() && cutAtWidths(row)) {
        return true;
    }
    // Slurm never quotes, but a spreadsheet that saved its output does.
    if (delimiter.size() == 1 && (delimiter == "|" ? row.starts_with('"') : contains(row, "\"")) &&
        splitCells(row, delimiter[0], unquoted_) && unquoted_.size() == width + (listing_.closed ? 1 : 0) &&
        take({unquoted_.begin(), unquoted_.end()})) {
        return true;
    }
    splitAt(row, delimiter, parts_);
    const bool endsClosed = parts_.size() > width && trim(parts_.back()).empty();
    if (listing_.closed && endsClosed) {
        parts_.pop_back();
    }
    if (parts_.size() < width || (listing_.closed && !endsClosed)) {
        fault_ = fmt::format("the record is cut short: it has {} and the header {}",
                             counted(parts_.size(), "cell"), width);
        return false;
    }
    // A row may end with the delimiter although its header does not.
    if (endsClosed && !listing_.closed && parts_.size() == width + 1 && !listing_.columns.back().isText &&
        take(parts_)) {
        return true;
    }
    return parts_.size() == width ? take(parts_) : cutAroundSurplus();
}

bool RowCutter::hasEnoughCells(std::string_view row) {
    splitAt(row, listing_.delimiter, parts_);
    return parts_.size() >= listing_.columns.size() + (listing_.closed ? 1 : 0);
}

bool RowCutter::cutAtWidths(std::string_view row) {
    const auto& columns = listing_.columns;
    parts_.clear();
    for (std::size_t at = 0; at < columns.size(); ++at) {
        const auto start = at == 0 ? 0 : std::min(columns[at].start, row.size());
        const auto end = at + 1 < columns.size() ? std::min(columns[at + 1].start, row.size()) : row.size();
        // sinfo -O lets a long reason touch the next cell. Any other word across a border is misaligned.
        const bool across = end > 0 && end < row.size() && !isBlank(row[end - 1]) && !isBlank(row[end]);
        const bool stopsEarly =
            at + 1 < columns.size() && row.size() < columns[at + 1].start && columns[at + 1].fits != nullptr;
        if ((across && !columns[at].isText) || stopsEarly) {
            return false;
        }
        parts_.push_back(row.substr(start, end - start));
    }
    return take(parts_);
}

bool RowCutter::cutAroundSurplus() {
    const auto& columns = listing_.columns;
    fault_ = fmt::format("the row has {} cells and the header {}. Export with another --delimiter",
                         parts_.size(), columns.size());
    if (parts_.size() - columns.size() > mostSurplusDelimiters) {
        return false;
    }
    // Extra parts go to the earliest, and then the latest, columns. Cells on which both agree are certain.
    Cells early(columns.size());
    Cells late(columns.size());
    std::vector<bool> tried((columns.size() + 1) * (parts_.size() + 1));
    auto triedLate = tried;
    if (!share(0, 0, true, early, tried) || !share(0, 0, false, late, triedLate)) {
        return false;
    }
    for (std::size_t at = 0; at < columns.size(); ++at) {
        if (columns[at].wanted && early[at] != late[at]) {
            if (columns[at].fits != nullptr) {
                return false;
            }
            inDoubt_ = true;
        }
    }
    return take(early);
}

/// Assigns the parts from `part` on to the columns from `column` on, by backtracking.
bool RowCutter::share(std::size_t column, std::size_t part, bool earlyFirst, Cells& cells,
                      std::vector<bool>& tried) const {
    const auto& columns = listing_.columns;
    if (column == columns.size()) {
        return part == parts_.size();
    }
    const auto state = (column * (parts_.size() + 1)) + part;
    if (tried[state]) {
        return false;
    }
    tried[state] = true;
    const bool stretches = columns[column].isText || columns[column].fits != nullptr;
    const auto spare = stretches ? (parts_.size() - part) - (columns.size() - column) : 0;
    for (std::size_t step = 0; step <= spare; ++step) {
        const auto last = part + (earlyFirst ? spare - step : step);
        const auto length =
            static_cast<std::size_t>(parts_[last].data() - parts_[part].data()) + parts_[last].size();
        cells[column] =
            trim(row_.substr(static_cast<std::size_t>(parts_[part].data() - row_.data()), length));
        if (fitsColumn(columns[column], cells[column]) &&
            share(column + 1, last + 1, earlyFirst, cells, tried)) {
            return true;
        }
    }
    return false;
}

bool RowCutter::take(const Cells& cells) {
    for (std::size_t at = 0; at < listing_.columns.size(); ++at) {
        const auto& column = listing_.columns[at];
        const auto cell = trim(cells[at]);
        if (!fitsColumn(column, cell) || (!column.isText && contains(cells[at], "\n"))) {
            fault_ =
                fmt::format("'{}' does not belong in the column {}", shortened(cell, 40), column.heading);
            return false;
        }
        if (column.wanted) {
            cells_[*column.wanted] = cell;
        }
    }
    return true;
}

} // namespace faultline::ingest::slurm
