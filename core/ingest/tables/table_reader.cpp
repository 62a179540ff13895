#include "core/ingest/tables/table_reader.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/json_items.h"
#include "core/ingest/limits.h"
#include "core/ingest/tables/quantity.h"
#include "core/ingest/tables/table_layout.h"
#include "core/ingest/tables/vocabulary.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

constexpr std::size_t sampledCells = 100'000;
constexpr std::size_t longestQuotedCell = 100; // lines

/// Blank lines, comments, and the rules of Markdown and of aligned tables.
bool isDecoration(std::string_view line, char delimiter) {
    const std::string filler = {'-', '=', '+', ':', '|', ' ', '\t', '"', delimiter};
    return line.find_first_not_of(filler) == std::string_view::npos || trim(line).starts_with('#');
}

/// A row that was cut after its node's name.
bool isLoneHost(std::string_view text) {
    return std::ranges::any_of(text, isDigit) && isLetter(text[0]) &&
           text.find_first_of(" :=/") == std::string_view::npos;
}

} // namespace

struct TableReader::JsonList {
    std::string key;
    std::deque<std::pair<LineNumber, std::string>> objects;
    JsonItems items{[this](const std::string& under, LineNumber line, std::string_view object) {
        if (under == key) {
            objects.emplace_back(line, object);
        }
    }};
};

TableReader::TableReader(Parse& file) : file_(&file) {
    if (!file.sample().table()) {
        file.refuse(0, "no table was found: it needs a header line, and rows with as many cells");
    }
    layout_ = *file.sample().table();
    for (LineNumber number = 1; number <= layout_.headerLine; ++number) {
        if (const auto line = file.lines().next(); line && number < layout_.headerLine) {
            banner_.emplace_back(line->text);
        }
    }
    if (auto key =
            layout_.jsonLines ? findJsonRows(file.sample().lines(), file.options().map) : std::nullopt) {
        list_ = std::make_shared<JsonList>();
        list_->key = std::move(*key);
    }
    setHeader(layout_.header);
    fill();
    sampled_ = true;
}

void TableReader::setHeader(std::vector<std::string> header) {
    if (header.size() > maxColumns) {
        file_->refuse(layout_.headerLine, "it has more than " + counted(maxColumns, "column"));
    }
    layout_.header = header;
    columnOfKey_.clear();
    for (std::size_t column = 0; column < header.size(); ++column) {
        auto& name = header[column];
        if (name.empty()) {
            name = fmt::format("column {}", column + 1);
        } else if (!columnOfKey_.emplace(name, column).second) {
            name = fmt::format("{} in column {}", name, column + 1);
        }
    }
    columns_ = std::move(header);
}

std::optional<TableReader::Row> TableReader::next() {
    if (ahead_.empty()) {
        fill();
    }
    if (ahead_.empty()) {
        return std::nullopt;
    }
    auto row = std::move(ahead_.front());
    ahead_.pop_front();
    return row;
}

bool TableReader::nextTable() {
    if (!nextHeader_) {
        return false;
    }
    banner_.clear();
    for (auto& [line, text] : std::exchange(loose_, {})) {
        banner_.push_back(std::move(text));
    }
    layout_.headerLine = nextHeader_->line;
    setHeader(std::move(nextHeader_->cells));
    nextHeader_.reset();
    fill();
    return true;
}

void TableReader::forEachRow(const std::function<void(const Row&)>& visit) {
    for (const auto& row : std::exchange(ahead_, {})) {
        visit(row);
    }
    for (Row row; read(row);) {
        visit(row);
    }
}

void TableReader::fill() {
    Row row;
    for (std::size_t cells = 0; (cells < sampledCells || ahead_.size() < 20) && read(row);) {
        cells += row.cells.size();
        ahead_.push_back(std::exchange(row, {}));
    }
}

bool TableReader::read(Row& row) {
    if (nextHeader_) {
        return false;
    }
    exhausted_ = !(layout_.jsonLines ? readJson(row) : readDelimited(row));
    if (!exhausted_ && !layout_.jsonLines && isHeader(row)) {
        nextHeader_ = row;
        return false;
    }
    for (const auto& [line, text] : loose_) {
        file_->skip(line, fmt::format("not a row of the table: {}", shortened(text, 80)));
    }
    loose_.clear();
    return !exhausted_;
}

bool TableReader::isHeader(const Row& row) const {
    if (std::ranges::any_of(row.cells, [](const auto& cell) {
            const bool hasClock = cell.size() > 8 && isDigit(cell[0]) && contains(cell, ":");
            return hasClock || parseQuantity(cell, DecimalMark::unknown).has_value();
        })) {
        return false;
    }
    const auto named = [](const std::string& cell) { return roleOfHeading(cell) == "node"; };
    const auto known = [&](const std::string& cell) {
        return columnOfKey_.contains(cell) || splitHeading(cell).gpu;
    };
    return row.cells == layout_.header ||
           (std::ranges::any_of(row.cells, named) && std::ranges::count_if(row.cells, known) > 1);
}

bool TableReader::readDelimited(Row& row) {
    while (const auto line = file_->lines().next()) {
        const auto text = withoutRankPrefix(line->text);
        if (isDecoration(text, layout_.delimiter)) {
            continue;
        }
        row.line = line->number;
        row.ended = line->ended;
        if (!splitCells(text, layout_.delimiter, row.cells)) {
            std::string joined(text);
            do {
                const auto more = file_->lines().next();
                if (!more || more->number > row.line + longestQuotedCell) {
                    file_->refuse(row.line, "a quote opens here and never closes");
                }
                joined.append("\n").append(more->text);
            } while (!splitCells(joined, layout_.delimiter, row.cells));
        }
        if (row.cells.size() > maxColumns) {
            file_->refuse(row.line, "it has more than " + counted(maxColumns, "column"));
        }
        if (row.cells.size() > 1 || isLoneHost(row.cells[0])) {
            return true;
        }
        loose_.emplace_back(row.line, std::move(row.cells[0]));
        if (loose_.size() > sampledCells) {
            file_->refuse(loose_[0].first, "the table ends here, and a long text follows");
        }
    }
    return false;
}

std::optional<std::pair<LineNumber, std::string>> TableReader::nextObject() {
    while (!list_ || list_->objects.empty()) {
        const auto line = file_->lines().next();
        if (!line) {
            if (const auto list = std::exchange(list_, nullptr); list && !list->items.isWhole()) {
                file_->skip(file_->lines().count(),
                            "the JSON is cut short; the records before this were read");
            }
            return std::nullopt;
        }
        if (list_) {
            list_->items.feed(line->text);
            list_->items.feed("\n");
        } else if (!trim(line->text).empty()) {
            return std::pair(line->number, std::string(line->text));
        }
    }
    auto object = std::move(list_->objects.front());
    list_->objects.pop_front();
    return object;
}

bool TableReader::readJson(Row& row) {
    while (const auto next = nextObject()) {
        const auto& [line, text] = *next;
        Value object;
        try {
            object = parseJson(text);
        } catch (const Error& error) {
            file_->skip(line, error.what());
            continue;
        }
        row = {line};
        addFields(row, "", object);
        return true;
    }
    return false;
}

void TableReader::addFields(Row& row, const std::string& prefix, const Value& object) {
    const auto add = [&](const std::string& name, const Value& value) {
        const auto [entry, added] = columnOfKey_.try_emplace(name, columnOfKey_.size());
        if (entry->second >= maxColumns) {
            file_->refuse(row.line, "it has more than " + counted(maxColumns, "key"));
        }
        if (added && sampled_) {
            file_->warn(row.line, "the key '{}' first appears here, too late to be read", name);
        } else if (added) {
            columns_.push_back(name);
        }
        if (entry->second < columns_.size()) {
            row.cells.resize(std::max(row.cells.size(), entry->second + 1));
            row.cells[entry->second] = value.text();
        }
    };
    for (const auto& [key, value] : object.fields()) {
        const auto& list = value.items();
        if (value.as<Value::Record>() != nullptr) {
            addFields(row, prefix + key + ".", value);
        } else if (!list.empty() && std::ranges::all_of(list, [](const Value& item) {
                       return item.number() || item.isNull();
                   })) {
            // A list of numbers is taken as one value for each GPU, and named as SuperBench would.
            for (std::size_t gpu = 0; gpu < list.size(); ++gpu) {
                add(fmt::format("{}{}:{}", prefix, key, gpu), list[gpu]);
            }
        } else {
            add(prefix + key, value);
        }
    }
}

} // namespace faultline::ingest
