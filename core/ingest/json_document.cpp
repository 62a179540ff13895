#include "core/ingest/json_document.h"

#include "core/base/json.h"
#include "core/base/text.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

/// Where the value of the next `key` starts, looking from `from`.
std::size_t findValue(std::string_view text, std::string_view key, std::size_t from) {
    const auto quoted = '"' + std::string(key) + '"';
    for (auto at = text.find(quoted, from); at != std::string_view::npos; at = text.find(quoted, at + 1)) {
        const auto colon = text.find_first_not_of(" \t\r\n", at + quoted.size());
        if (colon != std::string_view::npos && text[colon] == ':') {
            return text.find_first_not_of(" \t\r\n", colon + 1);
        }
    }
    return std::string_view::npos;
}

} // namespace

JsonDocument readJsonDocument(std::string_view text) {
    std::string closers;
    std::size_t goodLength = 0;
    forEachOutsideStrings(text, [&](std::size_t at) {
        const char c = text[at];
        if (depthChange(c) > 0) {
            closers += c == '{' ? '}' : ']';
        } else if (depthChange(c) < 0 && !closers.empty()) {
            closers.pop_back();
        }
        if (depthChange(c) != 0 || c == ',') {
            goodLength = c == ',' ? at : at + 1;
        }
        return true;
    });
    if (closers.empty()) {
        return {parseJson(text)};
    }
    return {parseJson(std::string(text.substr(0, goodLength)).append(closers.rbegin(), closers.rend())),
            false};
}

std::vector<LineNumber> linesOfKey(std::string_view text, std::string_view key) {
    std::vector<LineNumber> lines;
    LineNumber line = 1;
    for (std::size_t from = 0, at = findValue(text, key, 0); at != std::string_view::npos;
         at = findValue(text, key, from)) {
        line += static_cast<LineNumber>(std::ranges::count(text.substr(from, at - from), '\n'));
        lines.push_back(line);
        from = at;
    }
    return lines;
}

void blankKey(std::string& text, std::string_view key) {
    std::string kept;
    std::size_t from = 0;
    for (auto start = findValue(text, key, 0); start != std::string::npos;
         start = findValue(text, key, std::max(start, from))) {
        if (depthChange(text[start]) <= 0) {
            continue;
        }
        int depth = 0;
        const auto rest = std::string_view(text).substr(start);
        const auto length =
            forEachOutsideStrings(rest, [&](std::size_t at) { return (depth += depthChange(rest[at])) > 0; });
        kept.append(text, from, start + 1 - from);
        kept.append(static_cast<std::size_t>(std::ranges::count(rest.substr(0, length), '\n')), '\n');
        from = start + length;
    }
    text.replace(0, from, kept);
}

std::string_view pastedObjectIn(std::string_view text) {
    text = trim(text);
    text = text.starts_with('{') ? text : trim(text.substr(std::min(text.find('\n'), text.size())));
    const auto last = text.rfind('\n');
    if (last != std::string_view::npos && trim(text.substr(0, last)).ends_with('}') &&
        !containsAny(text.substr(last), {"{", "}", "]", "\""})) {
        text = text.substr(0, last);
    }
    return text.starts_with('{') ? text : "";
}

} // namespace faultline::ingest
