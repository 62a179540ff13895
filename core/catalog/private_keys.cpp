#include "core/catalog/private_keys.h"

#include "core/base/text.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::catalog {
namespace {

constexpr std::string_view endMarker = "-----END";

/// JSON may write a slash as \/, and an equals or plus sign as \u003d or \u002b.
std::size_t endOfBase64(std::string_view line, std::size_t at) {
    while (at < line.size()) {
        const auto rest = line.substr(at);
        if (isLetter(rest[0]) || isDigit(rest[0]) || rest[0] == '+' || rest[0] == '/' || rest[0] == '=') {
            ++at;
        } else if (rest.starts_with("\\/") || rest.starts_with("\\u002") || rest.starts_with("\\u003")) {
            at += 2;
        } else {
            break;
        }
    }
    return at;
}

} // namespace

std::vector<std::string_view> PrivateKeyLines::begin(std::string_view line, std::string_view marker) {
    // Line ends in any spelling, the joints of a list of lines, and the headers of an encrypted key.
    static const RE2 between(
        R"((?:\s|\\+[nr]|#01[25]|", ?"|', ?'|Proc-Type: 4,ENCRYPTED|DEK-Info: [\w-]+,[0-9A-F]+)*)",
        RE2::Latin1);
    constexpr std::size_t longerThanWords = 20;
    constexpr std::size_t leadBytes = 10;
    const auto column = static_cast<std::size_t>(marker.data() - line.data());
    std::vector<std::string_view> parts;
    re2::StringPiece rest(line.substr(column + marker.size()));
    while (RE2::Consume(&rest, between) && endOfBase64({rest.data(), rest.size()}, 0) > 0) {
        parts.emplace_back(rest.data(), endOfBase64({rest.data(), rest.size()}, 0));
        rest.remove_prefix(parts.back().size());
    }
    if (std::string_view(rest.data(), rest.size()).starts_with(endMarker)) {
        return parts;
    }
    if (!parts.empty() && parts[0].size() < longerThanWords && line[column + marker.size()] == ' ') {
        return {}; // A message that only quotes the marker.
    }
    ++open_;
    linesSinceFull_ = 0;
    column_ = column;
    lead_ = line.substr(column - std::min(column, leadBytes), std::min(column, leadBytes));
    return parts;
}

bool PrivateKeyLines::standsLikeMarker(std::string_view line, std::size_t from, std::size_t until) const {
    const auto before = line.substr(0, from);
    const auto after = line.substr(until);
    const auto run = line.substr(from, until - from);
    const bool endsText = after.find_first_not_of(' ') == std::string_view::npos || after.starts_with('"') ||
                          after.starts_with('\'') || after.starts_with("\\n") || after.starts_with(endMarker);
    const bool isWord = std::ranges::all_of(run.substr(1), [](char c) { return c >= 'a' && c <= 'z'; });
    if (!endsText || isWord) {
        return false;
    }
    // A prefix grows a little with its rank or process id.
    const bool hasLikePrefix =
        !lead_.empty() && before.ends_with(lead_.back()) && from + 2 >= column_ && from <= column_ + 2;
    return before.find_first_not_of(" \t") == std::string_view::npos || hasLikePrefix ||
           (!lead_.empty() && before.ends_with(lead_));
}

std::vector<std::string_view> PrivateKeyLines::partsOf(std::string_view line) {
    // PEM has 64 characters a line, OpenSSH 70 and MIME 76.
    constexpr std::size_t fullLine = 64;
    constexpr std::size_t longestFullLine = 76;
    constexpr std::size_t mostLinesBetween = 50;
    std::vector<std::string_view> parts;
    const auto end = line.find(endMarker);
    for (std::size_t at = 0; at < std::min(end, line.size()); ++at) {
        const auto until = endOfBase64(line, at);
        const auto run = line.substr(at, until - at);
        const bool isFull = run.size() >= fullLine && run.size() <= longestFullLine &&
                            run.find_first_not_of("0123456789abcdef") != std::string_view::npos;
        if (isFull || (!run.empty() && standsLikeMarker(line, at, until))) {
            parts.push_back(run);
            linesSinceFull_ = isFull ? 0 : linesSinceFull_;
        }
        // What follows a backslash is part of its escape.
        const auto rest = line.substr(until);
        at = until + (rest.starts_with("\\u") ? 5 : rest.starts_with('\\') ? 1 : 0);
    }
    if (++linesSinceFull_ > mostLinesBetween) {
        open_ = 0;
    } else if (end != std::string_view::npos) {
        --open_;
    }
    return parts;
}

} // namespace faultline::catalog
