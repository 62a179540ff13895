#include "core/ingest/tables/json_list.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/json_items.h"
#include "core/ingest/tables/vocabulary.h"

#include <algorithm>

namespace faultline::ingest {
namespace json_list {
namespace {

bool isRow(std::string_view object, std::span<const Assignment> map) {
    try {
        const auto row = parseJson(object);
        return std::ranges::any_of(row.fields(),
                                   [&](const auto& field) { return mayNameNode(field.first, map); });
    } catch (const Error&) {
        return false;
    }
}

} // namespace
} // namespace json_list

std::optional<std::string> findJsonRows(std::span<const std::string> lines, std::span<const Assignment> map) {
    const auto first = std::ranges::find_if(lines, [](const auto& line) { return !trim(line).empty(); });
    if (first == lines.end() || (!trim(*first).starts_with('[') && !trim(*first).starts_with('{'))) {
        return std::nullopt;
    }
    std::optional<std::string> found;
    std::optional<std::string> lastTried;
    JsonItems items([&](const std::string& key, LineNumber, std::string_view object) {
        if (!found && std::exchange(lastTried, key) != key && json_list::isRow(object, map)) {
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
