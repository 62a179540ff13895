#include "core/ingest/logs/json_objects.h"

#include "core/ingest/line_reader.h"

#include <algorithm>
#include <map>

namespace faultline::ingest {
namespace json_objects {
namespace {

std::map<std::string, std::string> textByHost(std::string_view text) {
    constexpr std::size_t tellingLines = 400;
    PieceStream stream{std::string(text)};
    LineReader reader(stream);
    std::vector<std::string> head;
    for (auto line = reader.next(); line; line = head.size() < tellingLines ? reader.next() : std::nullopt) {
        head.emplace_back(line->text);
    }
    RelayReader relay(relayOf(head));
    std::map<std::string, std::string> texts;
    const auto add = [&](std::string_view line) {
        if (relay.take(line)) {
            texts[relay.namesSeveral() ? "" : relay.hosts()].append(line).push_back('\n');
        }
    };
    std::ranges::for_each(head, add);
    while (const auto line = reader.next()) {
        add(line->text);
    }
    return texts;
}

/// The length of the object that `text` starts with; npos if it does not end.
std::size_t lengthOfObject(std::string_view text) {
    std::size_t depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quoted) {
            at += c == '\\' ? 1 : 0;
            quoted = c != '"';
        } else if (c == '}' && --depth == 0) {
            return at + 1;
        } else {
            depth += c == '{' ? 1 : 0;
            quoted = c == '"';
        }
    }
    return std::string_view::npos;
}

} // namespace
} // namespace json_objects

void forEachJsonObject(std::string_view text, const JsonObjectVisitor& visit,
                       const JsonObjectVisitor& visitCut) {
    for (const auto& [host, own] : json_objects::textByHost(text)) {
        for (auto start = own.find('{'); start != std::string::npos;) {
            const auto rest = std::string_view(own).substr(start);
            const auto length = json_objects::lengthOfObject(rest);
            if (length == std::string_view::npos) {
                visitCut(host, rest);
                break;
            }
            visit(host, rest.substr(0, length));
            start = own.find('{', start + length);
        }
    }
}

} // namespace faultline::ingest
