#include "core/catalog/secret_values.h"

#include "core/base/text.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::catalog {
namespace {

bool isOneOf(char c, std::string_view these) {
    return these.find(c) != std::string_view::npos;
}

constexpr std::size_t curlyQuoteBytes = 3;

bool startsWithCurlyQuote(std::string_view text) {
    return text.starts_with("‘") || text.starts_with("’") || text.starts_with("“") || text.starts_with("”");
}

/// Whether `before` is only a name and = or :, so that the value fills the line, as in env, YAML or ini.
bool isOnlyAName(std::string_view before) {
    static const RE2 name(R"((?:[\w.-]+: )?[ \t]*(?:- |\++ |export )*\w[\w.-]*[ \t]*[:=][ \t]*)",
                          RE2::Latin1);
    return before.size() < 200 && RE2::FullMatch(before, name);
}

} // namespace

std::string ValueReader::delimitersIn(std::string_view line) {
    std::string found;
    for (const char delimiter : {',', ';', '|'}) {
        if (const auto at = line.find(delimiter);
            at != std::string_view::npos && line.substr(at + 1, 1) != " ") {
            found += delimiter;
        }
    }
    return found;
}

ValueReader::Quote ValueReader::quoteAt(std::size_t at) const {
    if (!isOneOf(byteAt(at), "\"'")) {
        return {};
    }
    std::size_t run = 0;
    while (run < at && line_[at - run - 1] == '\\') {
        ++run;
    }
    // The other backslashes of the run are escaped ones that belong to the text.
    return {line_[at], run % 2 == 0 ? 0 : run % 4};
}

void ValueReader::readUpTo(std::size_t at) {
    for (; read_ < at; ++read_) {
        const char c = line_[read_];
        if (c == '"' || c == '\'') {
            auto& open = isOpen(quoteAt(read_));
            const bool isApostrophe =
                c == '\'' && !open && read_ > 1 && isLetter(line_[read_ - 1]) && isLetter(line_[read_ - 2]);
            open = !open && !isApostrophe;
        }
        if ((c != ',' && c != ';') || byteAt(read_ + 1) != ' ') {
            seen_.set(static_cast<unsigned char>(c));
        }
    }
}

std::string_view ValueReader::valueAt(std::size_t at) {
    readUpTo(at);
    if (const auto rest = line_.substr(at); startsWithCurlyQuote(rest)) {
        // The bound keeps a line of unclosed quotes linear.
        const auto inner = rest.substr(curlyQuoteBytes, 256);
        const auto end = inner.find(rest.starts_with("“") ? "”" : "’");
        const bool isClosed = end != std::string_view::npos && !contains(inner.substr(0, end), "|");
        return isClosed && (rest.starts_with("“") || rest.starts_with("‘")) ? inner.substr(0, end)
                                                                            : bareAt(at + curlyQuoteBytes);
    }
    // Python's b'...' and the shell's $'...'.
    auto mark = at + (isOneOf(byteAt(at), "bu$") && byteAt(at + 1) == '\'' && !isOpen({'\''}) ? 1 : 0);
    while (byteAt(mark) == '\\' && mark < at + 3) {
        ++mark;
    }
    const auto quote = quoteAt(mark);
    if (quote.mark == 0) {
        return bareAt(at);
    }
    const bool isDoubled = byteAt(mark + 1) == quote.mark;
    if (isOpen(quote) && isDoubled && !isOneOf(byteAt(mark + 2), "\",;|\t\n")) {
        // A CSV cell doubles the quotes that it holds.
        const auto rest = line_.substr(mark + 2);
        return rest.substr(0, rest.find(quote.mark));
    }
    const bool closesText = isOpen(quote) && isOneOf(byteAt(mark + 1), ",;|:)]} \t\n");
    return closesText ? std::string_view() : quotedAt(mark + 1, quote);
}

std::string_view ValueReader::quotedAt(std::size_t at, Quote quote) {
    for (auto end = at; end < line_.size(); ++end) {
        const auto found = quoteAt(end);
        if (found == quote && line_.substr(end).starts_with("'\\''")) {
            end += 3; // A shell trace's way to write a quote.
        } else if (found == quote && quote.mark == '\'' && end > at && byteAt(end + 1) == '\'' &&
                   !isOpen(quote)) {
            ++end; // YAML's way.
        } else if (found == quote || (found == Quote{'"'} && isOpen(found))) {
            const auto value = line_.substr(at, std::max(at, end - found.backslashes) - at);
            // sacct quotes nothing, so its delimiter can appear between the quotes of a command.
            return contains(value, "|") && contains(delimiters_, "|") ? bareAt(at) : value;
        }
    }
    return bareAt(at);
}

bool ValueReader::partsFields(std::size_t at, bool isOwnLine) const {
    static const RE2 nextAssignment(R"([A-Za-z_][\w.-]*=[^=])", RE2::Latin1);
    const char c = line_[at];
    const char next = byteAt(at + 1);
    if (isOneOf(c, delimiters_) || seen_[static_cast<unsigned char>(c)] || (c == '|' && !isOwnLine) ||
        (c == '&' && (seen_['?'] || next == '&'))) {
        return true;
    }
    return isOneOf(next, " \"'\\") || (next == '\n' && (c == ',' || !isOwnLine)) ||
           nextAssignment.Match(line_, at + 1, std::min(line_.size(), at + 64), RE2::ANCHOR_START, nullptr,
                                0);
}

bool ValueReader::endsBareValue(std::size_t at, bool isOwnLine, bool takesSpaces) {
    const auto rest = line_.substr(at);
    switch (rest[0]) {
    case ' ': return !takesSpaces || isOneOf(byteAt(at + 1), " #|");
    case '#':
        // rsyslog's line feed, tab and escape, and sudo's space.
        return rest.starts_with("#012") || rest.starts_with("#011") || rest.starts_with("#033") ||
               rest.starts_with("#040");
    case '<': return rest.starts_with("</");
    case '`': return seen_['`'];
    case ',':
    case ';':
    case '|':
    case '&': return partsFields(at, isOwnLine);
    case '\\':
        // In a string: an escaped control character, or the & between the parameters of a URL.
        return (isOpen({'"'}) || isOpen({'\''})) &&
               (isOneOf(byteAt(at + 1), "nrt") || rest.starts_with("\\u000") || rest.starts_with("\\u001") ||
                (rest.starts_with("\\u0026") && seen_['?']));
    case '\xe2':
        // Before a letter it is an apostrophe.
        return startsWithCurlyQuote(rest) && !isLetter(byteAt(at + curlyQuoteBytes));
    default: return static_cast<unsigned char>(rest[0]) < ' ';
    }
}

std::string_view ValueReader::bareAt(std::size_t at) {
    const bool isOwnLine = isOnlyAName(line_.substr(0, at));
    const bool takesSpaces = isOwnLine && isBlank(line_[at - 1]);
    const bool isInBrackets = seen_['('] || seen_['['] || seen_['{'] || seen_['"'];
    auto end = at;
    for (int depth = 0; end < line_.size() && !endsBareValue(end, isOwnLine, takesSpaces); ++end) {
        if (const auto quote = quoteAt(end); quote.mark != 0 && isOpen(quote)) {
            end = std::max(at, end - quote.backslashes);
            break;
        }
        depth += isOneOf(line_[end], "([{") ? 1 : 0;
        if (isOneOf(line_[end], ")]}") && --depth < 0 && isInBrackets && !isLetter(byteAt(end + 1)) &&
            !isDigit(byteAt(end + 1))) {
            break;
        }
        if (line_[end] == '\\' && isOneOf(byteAt(end + 1), "\\ ")) {
            ++end;
        }
    }
    return trim(line_.substr(at, end - at));
}

} // namespace faultline::catalog
