#include "core/ingest/json_document.h"

#include "core/base/json.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

/// Calls `visit` with the position of each character outside strings, until it returns false.
template <typename Visitor>
void forEachStructural(std::string_view text, std::size_t from, Visitor visit) {
    bool inString = false;
    for (auto at = from; at < text.size(); ++at) {
        if (inString && text[at] == '\\') {
            ++at;
        } else if (text[at] == '"') {
            inString = !inString;
        } else if (!inString && !visit(at)) {
            return;
        }
    }
}

bool opens(char c) {
    return c == '{' || c == '[';
}
bool closes(char c) {
    return c == '}' || c == ']';
}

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
    forEachStructural(text, 0, [&](std::size_t at) {
        const char c = text[at];
        if (opens(c)) {
            closers += c == '{' ? '}' : ']';
        } else if (closes(c) && !closers.empty()) {
            closers.pop_back();
        }
        if (opens(c) || closes(c) || c == ',') {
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
    for (auto start = findValue(text, key, 0); start != std::string::npos;
         start = findValue(text, key, start)) {
        if (!opens(text[start])) {
            continue;
        }
        auto end = text.size();
        int depth = 0;
        forEachStructural(text, start, [&](std::size_t at) {
            depth += static_cast<int>(opens(text[at])) - static_cast<int>(closes(text[at]));
            end = depth == 0 ? at : end;
            return depth > 0;
        });
        const auto lineEnds = std::ranges::count(std::string_view(text).substr(start, end - start), '\n');
        text.replace(start + 1, end - start - 1, static_cast<std::size_t>(lineEnds), '\n');
    }
}

} // namespace faultline::ingest
