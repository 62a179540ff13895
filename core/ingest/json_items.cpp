#include "core/ingest/json_items.h"

#include "core/base/json.h"
#include "core/base/number.h"
#include "core/ingest/json_document.h"
#include "core/ingest/limits.h"
#include "core/ingest/line_reader.h"

#include <algorithm>
#include <map>

namespace faultline::ingest {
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

void JsonItems::readStringCharacter(char c) {
    inString_ = escaped_ || c != '"';
    escaped_ = !escaped_ && c == '\\';
    if (inString_ && open_ == "{") {
        key_ += c;
    }
}

void JsonItems::feed(std::string_view text) {
    std::size_t from = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        line_ += c == '\n' ? 1 : 0;
        if (inString_) {
            readStringCharacter(c);
        } else if (c == '"') {
            inString_ = true;
            key_.resize(open_ == "{" ? 0 : key_.size());
        } else if (c == '{' || c == '[') {
            if (c == '{' && (open_ == "[" || open_ == "{[")) {
                itemDepth_ = open_.size();
                itemLine_ = line_;
                from = at;
            }
            open_ += c;
        } else if ((c == '}' || c == ']') && !open_.empty()) {
            open_.pop_back();
            if (itemDepth_ > 0 && open_.size() == itemDepth_) {
                visit_(key_, itemLine_, item_.append(text.substr(from, at + 1 - from)));
                item_.clear();
                itemDepth_ = 0;
            }
        }
    }
    item_.append(itemDepth_ > 0 ? text.substr(from) : "");
    if (item_.size() + open_.size() + key_.size() > maxDocumentBytes) {
        fail("one of its records is larger than {}", formatBytes(maxDocumentBytes));
    }
}

void readJsonItems(Parse& file, std::string_view key,
                   const std::function<void(LineNumber, const Value&)>& visit) {
    JsonItems items([&](const std::string& under, LineNumber line, std::string_view object) {
        file.skipOnError(line, [&] {
            if (under == key) {
                visit(line, parseJson(object));
            }
        });
    });
    while (const auto line = file.lines().next()) {
        items.feed(line->text);
        items.feed("\n");
    }
    if (!items.isWhole()) {
        file.skip(file.lines().count(), "the JSON is cut short; the records before this were read");
    }
}

void forEachJsonObject(std::string_view text, const JsonObjectVisitor& visit,
                       const JsonObjectVisitor& visitCut) {
    for (const auto& [host, own] : textByHost(text)) {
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
