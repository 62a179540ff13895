#include "core/catalog/secret_columns.h"

#include "core/base/text.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

namespace faultline::catalog {
namespace {

/// The offset of the quote that closes a cell, or the line's length if none does.
std::size_t closingQuote(std::string_view line, std::size_t from) {
    auto at = line.find('"', from);
    while (at != std::string_view::npos && line.substr(at).starts_with("\"\"")) {
        at = line.find('"', at + 2);
    }
    return std::min(at, line.size());
}

/// Splits aligned headings. If wider gaps separate the columns, "BMC Password" is one heading.
std::vector<std::string_view> alignedHeadings(std::string_view line) {
    std::vector<std::string_view> headings;
    const bool hasGaps = contains(trim(line), "  ");
    for (const auto word : words(line)) {
        auto* const last = headings.empty() ? nullptr : &headings.back();
        if (hasGaps && last != nullptr && last->data() + last->size() + 1 == word.data() &&
            !last->ends_with(':') && !contains(*last, "_") && !contains(word, "_")) {
            *last = {last->data(), last->size() + 1 + word.size()};
        } else {
            headings.push_back(word);
        }
    }
    return headings;
}

/// Tells a row of headings from a line of a log, of code or of prose. pdsh's prefix may come first.
bool looksLikeHeadings(std::string_view line) {
    static const RE2 other(
        R"((?i)[={}]|(?:^| )--?\w|: *\S.*:|:\d|\.$| (?:a|an|the|is|are|was|for|from|to|of|with|and|or|not|no) )"
        R"(|\b(?:invalid|wrong|bad|enter|missing|incorrect|import|def) )",
        RE2::Latin1);
    // Most lines that get here start with a time, and are refused without a regular expression.
    const auto start = line.substr(0, 24);
    if (line.size() > 8192 || std::ranges::count(start, ':') > 1) {
        return false;
    }
    // In a table with delimiters, a heading may well be "Date of purchase".
    const bool hasCells =
        std::ranges::count_if(line, [](char c) { return c == ',' || c == ';' || c == '|' || c == '\t'; }) > 1;
    return hasCells ? line.find_first_of("={}") == std::string_view::npos : !RE2::PartialMatch(line, other);
}

} // namespace

std::optional<SecretColumns> SecretColumns::under(std::string_view line, const SecretKind& kind,
                                                  bool startsFile) {
    if (!looksLikeHeadings(line)) {
        return std::nullopt;
    }
    SecretColumns table;
    // A first line with a colon may be a message that lists some words.
    table.startsFile_ = startsFile && !contains(line, ":");
    table.beside_ = kind.beside;
    std::ptrdiff_t most = 0;
    for (const char delimiter : {'\t', '|', ';', ','}) {
        if (const auto count = std::ranges::count(line, delimiter); count > most) {
            most = count;
            table.delimiter_ = delimiter;
        }
    }
    return table.readHeadings(line, kind) ? std::optional(std::move(table)) : std::nullopt;
}

bool SecretColumns::readHeadings(std::string_view line, const SecretKind& kind) {
    static const RE2 value(R"(\d(?:[\d_.:+T-]*\d)?|.{65,})", RE2::Latin1);
    const auto headings = delimiter_ == ' ' ? alignedHeadings(line) : split(line);
    const auto placeOf = [&](std::size_t index) {
        return index < headings.size() ? static_cast<std::size_t>(headings[index].data() - line.data())
                                       : std::string_view::npos;
    };
    std::size_t neighbours = 0;
    for (std::size_t index = 0; index < headings.size(); ++index) {
        const auto heading = headings[index];
        // "pass" is a password after "user", and a result elsewhere.
        const auto both = std::string(index > 0 ? headings[index - 1] : "") + "\n" + std::string(heading);
        if (RE2::PartialMatch(both, *kind.heading)) {
            columns_.push_back({index, std::string(heading), placeOf(index), placeOf(index + 1)});
        } else if (RE2::FullMatch(heading, value)) {
            return false;
        } else {
            neighbours += RE2::FullMatch(heading, *beside_) ? 1 : 0;
        }
    }
    width_ = headings.size();
    firstHeading_ = headings.empty() ? "" : headings[0];
    openCell_.reset();
    // Single spaces also separate the words of a sentence, such as "user ann password changed".
    if (delimiter_ == ' ' && !contains(trim(line), "  ") && 2 * (neighbours + columns_.size()) <= width_) {
        return false;
    }
    return !columns_.empty() && (neighbours > 0 || (startsFile_ && delimiter_ != ' '));
}

std::vector<std::string_view> SecretColumns::split(std::string_view line) {
    // A complete row shows that the open quote was a stray one.
    if (static_cast<std::size_t>(std::ranges::count(line, delimiter_)) + 1 >= width_ &&
        !contains(line, "\"")) {
        openCell_.reset();
    }
    std::vector<std::string_view> cells(openCell_.value_or(0));
    for (std::size_t at = 0; at <= line.size();) {
        const auto start = std::min(line.find_first_not_of(' ', at), line.size());
        const bool continues = std::exchange(openCell_, std::nullopt).has_value();
        const bool isQuoted = continues || line.substr(start).starts_with('"');
        const auto from = isQuoted && !continues ? start + 1 : start;
        const auto closed = isQuoted ? closingQuote(line, from) : from;
        const auto end = std::min(line.find(delimiter_, closed), line.size());
        const auto cell = line.substr(from, (isQuoted ? closed : end) - from);
        if (isQuoted && closed == line.size()) {
            openCell_ = cells.size();
        }
        cells.push_back(cell.substr(0, cell.find_last_not_of(' ') + 1));
        at = end + 1;
    }
    return cells;
}

bool SecretColumns::isEndedBy(std::string_view line, std::span<const std::string_view> cells,
                              bool followsBlank) const {
    if (!firstHeading_.empty() && cells[0] == firstHeading_) {
        return true;
    }
    const auto isHeading = [&](std::string_view cell) { return RE2::FullMatch(cell, *beside_); };
    if (followsBlank && delimiter_ == ' ' && cells.size() != width_) {
        return true;
    }
    if (followsBlank && std::ranges::any_of(cells.first(std::min<std::size_t>(cells.size(), 2)), isHeading)) {
        return true;
    }
    // A file that is a table may have short rows and remarks. A table within other text ends at them.
    return !startsFile_ && delimiter_ != ' ' && !openCell_ && !line.starts_with('#') &&
           (cells.size() == 1 || (followsBlank && cells.size() != width_));
}

std::optional<std::vector<SecretColumns::Cell>> SecretColumns::cellsOf(std::string_view line) {
    std::vector<Cell> found;
    if (line.find_first_not_of("-=+|: \t") == std::string_view::npos) {
        followsBlank_ = followsBlank_ || trim(line).empty();
        return found;
    }
    const auto cells = delimiter_ == ' ' ? words(line) : split(line);
    if (cells.empty() || isEndedBy(line, cells, std::exchange(followsBlank_, false))) {
        return std::nullopt;
    }
    if (delimiter_ == ' ' && (cells.size() != width_ || contains(trim(line), "  "))) {
        return alignedCellsOf(line, cells);
    }
    for (const auto& column : columns_) {
        if (column.index < cells.size()) {
            found.push_back({column.heading, cells[column.index]});
        }
    }
    return found;
}

/// A cell may be empty or hold spaces, so its offset identifies its column better than a count of words does.
std::optional<std::vector<SecretColumns::Cell>>
SecretColumns::alignedCellsOf(std::string_view line, std::span<const std::string_view> cells) const {
    std::vector<Cell> found;
    const auto cutsAWord = [&](std::size_t at) {
        return at > 0 && at < line.size() && !isBlank(line[at - 1]) && !isBlank(line[at]);
    };
    for (const auto& column : columns_) {
        const auto below = trim(line.substr(std::min(column.from, line.size()), column.until - column.from));
        if (!cutsAWord(column.from) && !cutsAWord(column.until) &&
            (!below.empty() || cells.size() != width_)) {
            found.push_back({column.heading, below});
        } else if (cells.size() == width_) {
            found.push_back({column.heading, cells[column.index]});
        } else if (!startsFile_ && !line.starts_with('#')) {
            return std::nullopt;
        }
    }
    return found;
}

} // namespace faultline::catalog
