#include "core/ingest/logs/scanner.h"

#include "core/cluster/output_line.h"

#include <algorithm>
#include <array>

namespace faultline::ingest {

bool takePriority(std::string_view& text, LogLine& line) {
    auto rest = text;
    std::int64_t priority = 0;
    if (!take(rest, '<') || !takeNumber(rest, 1, 3, priority) || !take(rest, '>')) {
        return false;
    }
    line.severity = severityOfPriority(static_cast<unsigned>(priority));
    text = rest;
    return true;
}

bool takeTag(std::string_view& text, LogLine& line) {
    auto rest = text;
    auto tag = takeWord(rest);
    if (tag.size() < 2 || !tag.ends_with(':')) {
        return false;
    }
    tag = tag.substr(0, std::min(tag.find('[', 1), tag.size() - 1));
    line.program = tag.starts_with('/') ? tag.substr(tag.rfind('/') + 1) : tag;
    text = rest;
    return true;
}

void skipUptime(std::string_view& text) {
    if (!text.starts_with('[')) {
        return;
    }
    auto rest = text;
    std::int64_t micros = 0;
    if (take(rest, '[') && (skipSpaces(rest), takeSeconds(rest, micros)) && take(rest, ']')) {
        skipSpaces(rest);
        text = rest;
    }
}

void takeKlogHeader(std::string_view& text, LogLine& line) {
    if (Stamp ignored; text.size() > 8 && text[5] == ' ' && text[8] == ':') {
        takeLevelAndDay(text, ignored, line.severity);
    }
}

bool isHostName(std::string_view word) {
    constexpr std::size_t longest = 253;
    static constexpr auto allowedBytes = [] {
        std::array<bool, 256> table{};
        for (const char c :
             std::string_view("-._:0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
            table.at(static_cast<unsigned char>(c)) = true;
        }
        return table;
    }();
    const auto allowed = [](char c) { return allowedBytes[static_cast<unsigned char>(c)]; };
    return !word.empty() && word.size() <= longest && word.front() != '-' && word.back() != ':' &&
           std::ranges::all_of(word, allowed);
}

bool takeHostPrefix(std::string_view& text, LogLine& line) {
    const auto host = text.substr(0, text.substr(0, 256).find(": "));
    if (host.size() == text.size() || !isHostName(host) || !isLetter(host[0])) {
        return false;
    }
    line.host = host;
    text.remove_prefix(host.size() + 2);
    return true;
}

} // namespace faultline::ingest
