#include "core/report/writers/delimited.h"

#include "core/base/number.h"

#include <algorithm>

namespace faultline::report {
namespace {

void appendCell(std::string& out, std::string text, bool isNumber, char delimiter) {
    const auto first = text.find_first_not_of(' ');
    if (!isNumber && first != std::string::npos &&
        std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos) {
        text.insert(0, 1, '\'');
    }
    // Semicolons too, since a spreadsheet in some languages splits there.
    if (text.find_first_of(std::string{delimiter, ';', '"', '\n', '\r'}) == std::string::npos) {
        out += text;
        return;
    }
    out += '"';
    for (const char c : text) {
        out.append(c == '"' ? 2 : 1, c);
    }
    out += '"';
}

bool isNumeric(const Value& value) {
    const auto& items = value.items();
    return value.number() || (items.size() == 1 && items[0].number());
}

void writeDelimited(const Table& table, char delimiter, std::string Column::* heading, const auto& write) {
    std::string out;
    const auto writeRow = [&](auto cellOf) {
        out.clear();
        for (const auto& column : table.columns) {
            if (&column != table.columns.data()) {
                out += delimiter;
            }
            const Value value = cellOf(column);
            appendCell(out, value.text(), isNumeric(value), delimiter);
        }
        out += '\n';
        write(out);
    };
    writeRow([&](const Column& column) { return column.*heading; });
    for (std::size_t row = 0; row < table.rows; ++row) {
        writeRow([&](const Column& column) { return column.cell(row); });
    }
}

} // namespace

void writeCsv(const Table& table, const std::function<void(std::string_view)>& write) {
    writeDelimited(table.shownTo(Audience::programs), ',', &Column::key, write);
}

std::string toCsv(const Table& table) {
    std::string text;
    writeCsv(table, [&](std::string_view line) { text += line; });
    return text;
}

std::string toTabbed(const Table& table) {
    std::string text;
    writeDelimited(table.shownTo(Audience::people), '\t', &Column::title,
                   [&](std::string_view line) { text += line; });
    return text;
}

} // namespace faultline::report
