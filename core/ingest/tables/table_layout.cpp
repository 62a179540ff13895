#include "core/ingest/tables/table_layout.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/json_items.h"
#include "core/ingest/limits.h"
#include "core/ingest/line_reader.h"
#include "core/ingest/tables/quantity.h"
#include "core/ingest/tables/vocabulary.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t longestHeading = 120;
constexpr std::size_t rowsChecked = 60;

bool isNumber(const std::string& cell) {
    return parseQuantity(cell, DecimalMark::unknown).has_value();
}

/// A heading is a few words, with no time of day and no run of numbers in it.
bool readsLikeLog(const std::string& cell) {
    static const RE2 numbers(R"(\d\d:\d\d|\d[,;]\d|^\[)");
    return words(cell).size() > 6 || RE2::PartialMatch(cell, numbers);
}

std::size_t filledWidth(const Cells& cells) {
    const auto last =
        std::find_if(cells.rbegin(), cells.rend(), [](const auto& cell) { return !cell.empty(); });
    return static_cast<std::size_t>(cells.rend() - last);
}

/// Moves a quoted cell, from after its opening quote, from `rest` to `cell`. False if it does not close.
bool takeQuoted(std::string_view& rest, std::string& cell) {
    for (auto quote = rest.find('"'); quote != std::string_view::npos; quote = rest.find('"')) {
        cell += rest.substr(0, quote);
        rest.remove_prefix(quote + 1);
        if (!rest.starts_with('"')) {
            return true;
        }
        cell += '"';
        rest.remove_prefix(1);
    }
    return false;
}

/// Reuses the strings in `cells`, since tables of sensors have millions of rows.
void splitPlainCells(std::string_view line, char delimiter, Cells& cells) {
    std::size_t count = 0;
    for (std::size_t from = 0; from <= line.size() && count <= maxColumns; ++count) {
        const auto end = std::min(line.find(delimiter, from), line.size());
        (count < cells.size() ? cells[count] : cells.emplace_back())
            .assign(trim(line.substr(from, end - from)));
        from = end + 1;
    }
    cells.resize(count);
}

struct Candidate {
    TableLayout layout;
    /// It has a column that is, or was said to be, the node.
    bool namesNode = false;
};

bool namesNode(const Cells& header, std::span<const Assignment> map) {
    return std::ranges::any_of(header, [&](const std::string& heading) { return mayNameNode(heading, map); });
}

std::optional<Candidate> tryHeader(std::span<const std::string> lines, std::size_t at, char delimiter,
                                   std::span<const Assignment> map) {
    auto text = trim(withoutRankPrefix(lines[at]));
    const bool commented = text.starts_with('#');
    Cells header;
    splitCells(commented ? text.substr(1) : withoutRankPrefix(lines[at]), delimiter, header);
    const auto filled = std::ranges::count_if(header, [](const auto& cell) { return !cell.empty(); });
    if (filled < 2 || std::ranges::any_of(header, isNumber) ||
        std::ranges::any_of(header, [](const auto& cell) { return cell.size() > longestHeading; })) {
        return std::nullopt;
    }
    const bool named = namesNode(header, map);
    const bool aligned = delimiter == ' ';
    if (!named && (aligned || commented || static_cast<std::size_t>(filled) + 2 < filledWidth(header) ||
                   std::ranges::any_of(header, readsLikeLog))) {
        return std::nullopt;
    }

    std::size_t rows = 0;
    std::size_t fitting = 0;
    bool hasNumbers = false;
    Cells cells;
    for (const auto& line : lines.subspan(at + 1, std::min(rowsChecked, lines.size() - at - 1))) {
        splitCells(withoutRankPrefix(line), delimiter, cells);
        // Under a header that names the node, a line without the delimiter or that starts like a sentence is
        // a stray message, and does not count against the table.
        if (filledWidth(cells) == 0 || trim(line).starts_with('#') ||
            (named && !aligned && (cells.size() < 2 || words(cells[0]).size() > 2))) {
            continue;
        }
        ++rows;
        fitting += cells.size() >= filledWidth(header) && filledWidth(cells) <= filledWidth(header) ? 1 : 0;
        hasNumbers = hasNumbers || std::ranges::any_of(cells, isNumber);
    }
    const bool sure = named && !aligned;
    const bool fits =
        sure ? fitting * 2 >= rows && (rows > 0 || !commented) : rows > 0 && fitting * 5 >= rows * 4;
    // Any sentence splits at blanks, so an aligned table must also have numbers or a topology level.
    if (!fits || (aligned && !hasNumbers && std::ranges::none_of(header, namesTopologyLevel))) {
        return std::nullopt;
    }
    header.resize(filledWidth(header));
    return Candidate{{false, delimiter, at + 1, std::move(header)}, named};
}

/// One object alone is more likely some program's settings, unless it names a node.
bool isJsonLines(std::span<const std::string> lines, std::span<const Assignment> map) {
    const auto isObject = [](const std::string& line) {
        return trim(line).starts_with('{') && trim(line).ends_with('}');
    };
    const auto first = std::ranges::find_if(lines, [](const auto& line) { return !trim(line).empty(); });
    if (first == lines.end() || !isObject(*first)) {
        return false;
    }
    const auto quoted = split(*first, '"');
    return std::ranges::count_if(lines, isObject) > 1 || namesNode(Cells(quoted.begin(), quoted.end()), map);
}

bool isJsonRow(std::string_view object, std::span<const Assignment> map) {
    try {
        const auto row = parseJson(object);
        return std::ranges::any_of(row.fields(),
                                   [&](const auto& field) { return mayNameNode(field.first, map); });
    } catch (const Error&) {
        return false;
    }
}

} // namespace

bool splitCells(std::string_view line, char delimiter, Cells& cells) {
    if (delimiter != ' ' && line.find('"') == std::string_view::npos) {
        splitPlainCells(line, delimiter, cells);
        return true;
    }
    cells.clear();
    auto rest = delimiter == ' ' ? trim(line) : line;
    const auto ends = delimiter == ' ' ? std::string_view(" \t") : std::string_view(&delimiter, 1);
    while (true) {
        while (!rest.empty() && isBlank(rest[0]) && (delimiter == ' ' || rest[0] != delimiter)) {
            rest.remove_prefix(1);
        }
        auto& cell = cells.emplace_back();
        if (rest.starts_with('"')) {
            rest.remove_prefix(1);
            if (!takeQuoted(rest, cell)) {
                return false;
            }
            cell = std::string(trim(cell));
        }
        const auto end = rest.find_first_of(ends);
        cell += trim(rest.substr(0, end));
        if (end == std::string_view::npos || cells.size() > maxColumns) {
            return true;
        }
        rest.remove_prefix(end + 1);
    }
}

std::optional<TableLayout> findTableLayout(std::span<const std::string> lines,
                                           std::span<const Assignment> map) {
    // A header with no column that names a node must come early, or any two lines of a log might pass for
    // one.
    constexpr std::size_t unnamedHeaderWithin = 12;
    if (isJsonLines(lines, map) || findJsonRows(lines, map)) {
        return TableLayout{.jsonLines = true};
    }
    std::optional<TableLayout> unnamed;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
            auto candidate =
                contains(lines[at], {&delimiter, 1}) ? tryHeader(lines, at, delimiter, map) : std::nullopt;
            if (candidate && candidate->namesNode) {
                return std::move(candidate->layout);
            }
            if (candidate && at < unnamedHeaderWithin &&
                (!unnamed || candidate->layout.header.size() > unnamed->header.size())) {
                unnamed = std::move(candidate->layout);
            }
        }
    }
    return unnamed;
}

std::optional<std::string> findJsonRows(std::span<const std::string> lines, std::span<const Assignment> map) {
    const auto first = std::ranges::find_if(lines, [](const auto& line) { return !trim(line).empty(); });
    if (first == lines.end() || (!trim(*first).starts_with('[') && !trim(*first).starts_with('{'))) {
        return std::nullopt;
    }
    std::optional<std::string> found;
    std::optional<std::string> lastTried;
    JsonItems items([&](const std::string& key, LineNumber, std::string_view object) {
        if (!found && std::exchange(lastTried, key) != key && isJsonRow(object, map)) {
            found = key;
        }
    });
    auto line = first;
    do {
        items.feed(*line);
    } while (++line != lines.end() && !items.isWhole());
    // More after the end of the document makes it JSON Lines, or a log.
    return std::all_of(line, lines.end(), [](const auto& rest) { return trim(rest).empty(); }) ? found
                                                                                               : std::nullopt;
}

} // namespace faultline::ingest
