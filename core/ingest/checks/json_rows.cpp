#include "core/ingest/checks/json_rows.h"

#include "core/base/text.h"

#include <algorithm>

namespace faultline::ingest {

JsonRows jsonAt(std::span<const Transcript::Row> rows) {
    JsonRows json;
    std::size_t taken = 0;
    for (std::int64_t depth = 0; taken < rows.size() && (taken == 0 || depth > 0); ++taken) {
        forEachOutsideStrings(rows[taken].text, [&](std::size_t at) {
            depth += depthChange(rows[taken].text[at]);
            return true;
        });
        json.text.append(rows[taken].text).push_back('\n');
    }
    json.rows = rows.first(taken);
    try {
        json.document = readJsonDocument(json.text);
    } catch (const Error&) {
        json.document.whole = false;
    }
    return json;
}

bool startsJsonWith(std::span<const Transcript::Row> rows, std::string_view key) {
    if (!rows[0].text.starts_with('{') && !rows[0].text.starts_with('[')) {
        return false;
    }
    constexpr std::size_t firstRows = 4;
    constexpr std::size_t firstBytes = 40;
    std::string start;
    for (const auto& row : rows.first(std::min(firstRows, rows.size()))) {
        start += trim(row.text).substr(0, firstBytes);
    }
    const auto first = start.find_first_not_of("{[ ");
    return first != std::string::npos && std::string_view(start).substr(first).starts_with(key);
}

} // namespace faultline::ingest
