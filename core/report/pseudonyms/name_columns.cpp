#include "core/report/pseudonyms/name_columns.h"

#include "core/base/text.h"
#include "core/report/pseudonyms/name_text.h"

#include <algorithm>

namespace faultline::report {
namespace {

std::vector<std::string_view> cellsOfRow(std::string_view row, char separator) {
    if (separator == ' ') {
        return words(row);
    }
    std::vector<std::string_view> cells;
    std::size_t start = 0;
    bool isQuoted = false;
    for (std::size_t at = 0; at <= row.size(); ++at) {
        if (at == row.size() || (row[at] == separator && !isQuoted)) {
            const auto cell = trim(row.substr(start, at - start));
            cells.push_back(cell.size() > 1 && cell.starts_with('"') ? cell.substr(1, cell.size() - 2)
                                                                     : cell);
            start = at + 1;
        } else if (row[at] == '"' && separator != '|') {
            isQuoted = !isQuoted;
        }
    }
    return cells;
}

} // namespace

NameColumns::NameColumns(const Snapshot& snapshot, const Source& source) {
    // A prompt, or sinfo's date, may come first.
    constexpr LineNumber lastForHeadings = 3;
    if (std::ranges::count(snapshot.records().logs, source.id, &LogFile::source) > 0) {
        return;
    }
    while (empty() && headings_ < std::min<std::uint64_t>(lastForHeadings, source.lines)) {
        readHeadings(snapshot.lineAt({source.id, ++headings_}));
    }
}

void NameColumns::readHeadings(std::string_view line) {
    // JSON and records of KEY=VALUE have no headings.
    if (line.find_first_of("{=") != std::string_view::npos || contains(line, "\":")) {
        return;
    }
    const auto at = line.find_first_of("|,;\t");
    separator_ = at == std::string_view::npos ? ' ' : line[at];
    const auto headings = cellsOfRow(line, separator_);
    for (std::size_t index = 0; index < headings.size(); ++index) {
        auto key = lower(headings[index]);
        std::erase_if(key, [](char c) { return !isLetter(c); });
        const auto& known = nameRules().columns;
        const bool isSure = known.contains(key);
        // As in "Asset owner".
        if (const auto all = wordsIn(headings[index]); !isSure && separator_ != ' ' && all.size() == 2) {
            key = lower(all.back());
        }
        if (const auto found = known.find(key); found != known.end()) {
            const auto start = static_cast<std::size_t>(headings[index].data() - line.data());
            columns_.push_back({found->second, index, start, start + headings[index].size(), isSure});
        }
    }
}

Mentions NameColumns::mentionsIn(std::string_view row, LineNumber line) const {
    if (empty() || line <= headings_) {
        return {};
    }
    Mentions found;
    const auto cells = cellsOfRow(row, separator_);
    for (const auto& column : columns_) {
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const auto cell = cells[index];
            const auto start = static_cast<std::size_t>(cell.data() - row.data());
            if (separator_ == ' ' ? start == column.start || start + cell.size() == column.end
                                  : index == column.index) {
                // Slurm may add the uid: "ana(1001)".
                found.push_back(
                    {column.kind == NameKind::user ? cell.substr(0, cell.find_first_of("(@")) : cell,
                     column.kind, column.isSure});
            }
        }
    }
    return found;
}

} // namespace faultline::report
