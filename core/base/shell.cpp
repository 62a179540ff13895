#include "core/base/shell.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace faultline {
namespace {

/// The quote that is open after `c`, given the one that was open before it; 0 for none.
char quoteAfter(char open, char c) {
    if (open != 0) {
        return c == open ? '\0' : open;
    }
    return c == '\'' || c == '"' ? c : '\0';
}

template <typename Quote>
std::string fill(std::string_view text, std::span<const Filling> fillings, Quote quote) {
    std::string filled;
    char open = 0;
    while (!text.empty()) {
        if (const auto found =
                std::ranges::find_if(fillings, [&](const Filling& f) { return text.starts_with(f.first); });
            found != fillings.end()) {
            filled += quote(found->second, open);
            text.remove_prefix(found->first.size());
            continue;
        }
        const auto piece = text.substr(0, text[0] == '\\' && open != '\'' ? 2 : 1);
        open = quoteAfter(open, piece[0]);
        filled += piece;
        text.remove_prefix(piece.size());
    }
    return filled;
}

} // namespace

std::string shellQuoted(std::string_view word) {
    const auto harmless = [](char c) { return isLetter(c) || isDigit(c) || contains("_-.,:/+@%", {&c, 1}); };
    if (!word.empty() && std::ranges::all_of(word, harmless)) {
        return std::string(word);
    }
    std::string quoted = "'";
    for (const char c : word) {
        quoted += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
    }
    return quoted + "'";
}

std::vector<std::string> splitShellWords(std::string_view command) {
    std::vector<std::string> found;
    char open = 0;
    bool inWord = false;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char c = command[at];
        if (open == 0 && isBlank(c)) {
            inWord = false;
            continue;
        }
        if (!std::exchange(inWord, true)) {
            found.emplace_back();
        }
        const bool escapes = c == '\\' && at + 1 < command.size() &&
                             (open == 0 || (open == '"' && contains("\"\\$`", command.substr(at + 1, 1))));
        if (escapes) {
            found.back() += command[++at];
        } else if (const char before = std::exchange(open, quoteAfter(open, c)); before == open) {
            found.back() += c;
        }
    }
    if (open != 0) {
        fail("a quote is left open in: {}", command);
    }
    return found;
}

std::string fillTemplate(std::string_view text, std::span<const Filling> fillings) {
    return fill(text, fillings, [](const std::string& value, char /*open*/) { return value; });
}

std::string fillShellTemplate(std::string_view text, std::span<const Filling> fillings) {
    return fill(text, fillings, [](const std::string& value, char open) {
        const auto word = shellQuoted(value);
        // Inside the template's own quotes, step out of them for the value.
        return open == 0 || word == value ? word : open + word + open;
    });
}

} // namespace faultline
