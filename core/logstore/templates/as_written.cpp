#include "core/logstore/templates/as_written.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/logstore/templates/regex_tokens.h"
#include "core/logstore/templates/shape.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::templates {
namespace {

bool hasShape(std::string_view text, std::string_view message) {
    // The end of a very long message is cut off, at a place that depends on the blanks before it.
    constexpr std::size_t compared = 200;
    thread_local Shaper shaper;
    return messageOf(shaper.shapeOf("", text)).substr(0, compared) == message.substr(0, compared);
}

std::optional<std::string> endingWithShape(std::string_view raw, std::string_view message) {
    constexpr std::size_t longestHead = 400;
    const auto opening = message.substr(0, std::min(message.find(' '), message.find(wildcard)));
    for (auto at = raw.find(opening); at < std::min(raw.size(), longestHead);
         at = raw.find(opening, at + 1)) {
        const bool startsWord = at == 0 || !(isLetter(raw[at - 1]) || isDigit(raw[at - 1]));
        if (startsWord && hasShape(raw.substr(at), message)) {
            return std::string(raw.substr(at));
        }
    }
    return std::nullopt;
}

std::optional<std::string> jsonStringWithShape(std::string_view raw, std::string_view message) {
    static const RE2 quoted(R"re(("(?:[^"\\]|\\.)*"))re", RE2::Latin1);
    std::string found;
    for (re2::StringPiece rest(raw); RE2::FindAndConsume(&rest, quoted, &found);) {
        try {
            auto text = contains(found, "\\") ? parseJson(found).text() : found.substr(1, found.size() - 2);
            if (hasShape(text, message)) {
                return text;
            }
        } catch (const Error&) {
            return std::nullopt;
        }
    }
    return std::nullopt;
}

bool opensCapture(std::string_view token) {
    return token.starts_with("(?") && token.ends_with('>');
}

/// The place of the token that closes the group which opens at `at`.
std::size_t endOfGroup(std::span<const std::string_view> tokens, std::size_t at) {
    for (int depth = 0; at < tokens.size(); ++at) {
        depth += tokens[at].starts_with('(') ? 1 : 0;
        if (tokens[at] == ")" && --depth == 0) {
            break;
        }
    }
    return at;
}

std::string wordOrItsMask(std::string_view token) {
    thread_local Shaper shaper;
    const auto word = replaceAll(token, "\\", "");
    const auto masked = specimenOf(shaper.shapeOf("", word));
    return masked == word ? std::string(token) : fmt::format("(?:{}|{})", token, RE2::QuoteMeta(masked));
}

} // namespace

std::optional<std::string> lineAsWritten(std::string_view shape, std::string_view raw) {
    auto message = endingWithShape(raw, messageOf(shape));
    if (!message && contains(raw, "\"")) {
        message = jsonStringWithShape(raw, messageOf(shape));
    }
    if (!message) {
        return std::nullopt;
    }
    auto line = specimenOf(shape.substr(0, programOf(shape).size() + 1));
    for (const auto word : words(*message)) {
        line.append(line.empty() || line.ends_with(' ') ? "" : " ").append(word);
    }
    return toUtf8(line);
}

std::string patternForSpecimens(std::string_view pattern) {
    const auto tokens = tokensOfRegex(pattern);
    std::string loose;
    bool afterCapture = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto token = tokens[at];
        const auto next = at + 1 < tokens.size() ? tokens[at + 1] : " ";
        const bool repeats = contains("?*+{", next.substr(0, 1));
        const bool isWord = isLetter(token[0]) || isDigit(token[0]);
        // The numbers on both sides of these are masked as one.
        const bool joins =
            (token == ":" || token == "-" || token == "\\.") && (afterCapture || opensCapture(next));
        afterCapture = opensCapture(token);
        if (afterCapture) {
            at = endOfGroup(tokens, at);
            loose += "(?:.*)";
        } else if (isWord && !repeats && std::ranges::any_of(token, isDigit)) {
            loose += wordOrItsMask(token);
        } else {
            loose.append(token).append(joins && !repeats ? "?" : "");
        }
    }
    return loose;
}

} // namespace faultline::templates
