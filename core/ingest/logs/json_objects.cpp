#include "core/ingest/logs/json_objects.h"

#include "core/base/text.h"
#include "core/ingest/json_document.h"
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

} // namespace
} // namespace json_objects

void forEachJsonObject(std::string_view text, const JsonObjectVisitor& visit,
                       const JsonObjectVisitor& visitCut) {
    for (const auto& [host, own] : json_objects::textByHost(text)) {
        for (auto start = own.find('{'); start != std::string::npos;) {
            const auto rest = std::string_view(own).substr(start);
            int depth = 0;
            const auto length = 1 + forEachOutsideStrings(rest, [&](std::size_t at) {
                                    // Only braces count, so that a list which has lost its end does not
                                    // swallow the next objects.
                                    depth +=
                                        static_cast<int>(rest[at] == '{') - static_cast<int>(rest[at] == '}');
                                    return depth > 0;
                                });
            if (depth > 0) {
                visitCut(host, rest);
                break;
            }
            visit(host, rest.substr(0, length));
            start = own.find('{', start + length);
        }
    }
}

} // namespace faultline::ingest
