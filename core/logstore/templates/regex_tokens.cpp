#include "core/logstore/templates/regex_tokens.h"

#include "core/base/text.h"

#include <algorithm>

// Each function here gives the length of the token at the start of `rest`.
namespace faultline::templates {
namespace {

bool isAlphanumeric(char c) {
    return isLetter(c) || isDigit(c);
}

/// The first place from `at` on whose character fails the test.
std::size_t skipWhile(std::string_view rest, std::size_t at, auto test) {
    while (at < rest.size() && test(rest[at])) {
        ++at;
    }
    return at;
}

bool hasAt(std::string_view rest, std::size_t at, std::string_view part) {
    return at <= rest.size() && rest.substr(at).starts_with(part);
}

std::size_t lengthThrough(std::string_view rest, std::string_view ending) {
    const auto at = rest.find(ending, 2);
    return at == std::string_view::npos ? rest.size() : at + ending.size();
}

std::size_t lengthOfEscape(std::string_view rest) {
    const char letter = rest.size() > 1 ? rest[1] : ' ';
    if (letter == 'Q') {
        return lengthThrough(rest, "\\E");
    }
    if (letter == 'p' || letter == 'P' || letter == 'x') {
        const std::size_t withoutBraces = letter == 'x' ? 4 : 3;
        return hasAt(rest, 2, "{") ? lengthThrough(rest, "}") : withoutBraces;
    }
    const auto isOctal = [](char c) { return c >= '0' && c <= '7'; };
    return std::max<std::size_t>(2, skipWhile(rest.substr(0, 4), 1, isOctal));
}

std::size_t lengthOfClass(std::string_view rest) {
    std::size_t at = hasAt(rest, 1, "^") ? 2 : 1;
    at += hasAt(rest, at, "]") ? 1 : 0;
    while (at < rest.size() && rest[at] != ']') {
        const auto endOfName = skipWhile(rest, at + (hasAt(rest, at, "[:^") ? 3 : 2), isLetter);
        if (hasAt(rest, at, "[:") && hasAt(rest, endOfName, ":]")) {
            at = endOfName + 2;
        } else {
            at += rest[at] == '\\' ? 2 : 1;
        }
    }
    return at + 1;
}

std::size_t lengthOfRepetition(std::string_view rest) {
    const auto least = skipWhile(rest, 1, isDigit);
    const auto most = hasAt(rest, least, ",") ? skipWhile(rest, least + 1, isDigit) : least;
    return least > 1 && hasAt(rest, most, "}") ? most + 1 : 1;
}

std::size_t lengthOfOpening(std::string_view rest) {
    if (rest.starts_with("(?P<") || rest.starts_with("(?<")) {
        return lengthThrough(rest, ">");
    }
    if (!rest.starts_with("(?")) {
        return 1;
    }
    const auto flags = skipWhile(rest, 2, [](char c) { return isLetter(c) || c == '-'; });
    return flags + (hasAt(rest, flags, ":") ? 1 : 0);
}

std::size_t lengthOfWord(std::string_view rest) {
    for (auto end = skipWhile(rest, 0, isAlphanumeric);;) {
        const std::size_t joiner = hasAt(rest, end, ":") || hasAt(rest, end, "-") ? 1 : 0;
        const auto next = end + (hasAt(rest, end, "\\.") ? 2 : joiner);
        if (next >= rest.size() || !isAlphanumeric(rest[next])) {
            return end;
        }
        end = skipWhile(rest, next, isAlphanumeric);
    }
}

std::size_t lengthOfToken(std::string_view rest) {
    switch (rest[0]) {
    case '\\': return lengthOfEscape(rest);
    case '[': return lengthOfClass(rest);
    case '{': return lengthOfRepetition(rest);
    case '(': return lengthOfOpening(rest);
    default: return isAlphanumeric(rest[0]) ? lengthOfWord(rest) : 1;
    }
}

} // namespace

std::vector<std::string_view> tokensOfRegex(std::string_view regex) {
    std::vector<std::string_view> tokens;
    tokens.reserve(regex.size());
    for (; !regex.empty(); regex.remove_prefix(tokens.back().size())) {
        tokens.push_back(regex.substr(0, lengthOfToken(regex)));
    }
    return tokens;
}

} // namespace faultline::templates
