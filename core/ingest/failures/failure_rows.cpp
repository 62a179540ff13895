#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/failures/failure_table.h"
#include "core/ingest/json_items.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

/// A record of a failure has a few dozen keys at most, and each is looked up by a search.
constexpr std::size_t mostFailureKeys = 200;
constexpr std::size_t sampledObjects = 400;

void addKeys(FailureRows& table, const std::string& prefix, const Value& object) {
    for (const auto& [key, value] : object.fields()) {
        const auto name = prefix + key;
        if (value.as<Value::Record>() != nullptr) {
            addKeys(table, name + ".", value);
            continue;
        }
        const auto column =
            static_cast<std::size_t>(std::ranges::find(table.columns, name) - table.columns.begin());
        if (column == mostFailureKeys) {
            continue;
        }
        if (column == table.columns.size()) {
            table.columns.push_back(name);
        }
        auto& cells = table.rows.back().cells;
        cells.resize(std::max(cells.size(), column + 1));
        cells[column] = value.text();
    }
}

void addSampled(FailureRows& table, LineNumber line, std::string_view object) {
    try {
        if (table.rows.size() < sampledObjects) {
            table.addObject(line, parseJson(object));
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the parser reports it, if the file is read.
    }
}

} // namespace

void FailureRows::addObject(LineNumber line, const Value& object) {
    rows.push_back({line});
    addKeys(*this, "", object);
}

std::vector<SampledRows> sampleRows(const Sample& sample) {
    std::vector<SampledRows> found;
    const auto text = trim(sample.text());
    if (text.starts_with('[') || text.starts_with('{')) {
        JsonItems([&](const std::string& key, LineNumber line, std::string_view object) {
            if (found.empty() || found.back().key != key) {
                found.push_back({key});
            }
            addSampled(found.back().table, line, object);
        }).feed(toUtf8(sample.text()));
    }
    if (const auto& layout = sample.table()) {
        FailureRows table{layout->header, {}, layout->headerLine};
        for (auto at = layout->headerLine; at < sample.lines().size(); ++at) {
            const auto& line = sample.lines()[at];
            if (layout->jsonLines) {
                addSampled(table, at + 1, line);
            } else if (TableReader::Row row{at + 1}; splitCells(line, layout->delimiter, row.cells) &&
                                                     row.cells.size() > 1 && row.cells != layout->header) {
                table.rows.push_back(std::move(row));
            }
        }
        found.push_back({std::nullopt, std::move(table)});
    }
    return found;
}

} // namespace faultline::ingest
