#include "core/report/pseudonyms/name_text.h"

#include "core/base/text.h"
#include "core/logstore/templates/shape.h"

namespace faultline::report {
namespace {

constexpr std::string_view ellipsis = "…";

} // namespace

std::string withMarks(std::string_view text) {
    return replaceAll(replaceAll(text, templates::wildcard, {&maskedNumber, 1}), ellipsis, {&cutMark, 1});
}

std::string withoutMarks(std::string_view text) {
    return replaceAll(replaceAll(text, {&maskedNumber, 1}, templates::wildcard), {&cutMark, 1}, ellipsis);
}

bool isInWord(std::string_view text, std::size_t at) {
    if (at >= text.size()) {
        return false;
    }
    const auto byte = [&](std::size_t place) { return static_cast<unsigned char>(text[place]); };
    if (byte(at) < 0x80) {
        return isLetter(text[at]) || isNumeral(text[at]);
    }
    while (at > 0 && (byte(at) & 0xC0U) == 0x80) {
        --at;
    }
    // C2 and E2 start UTF-8's punctuation and symbols.
    return byte(at) > 0xC2 && byte(at) != 0xE2;
}

std::size_t endOfWord(std::string_view text, std::size_t at) {
    while (isInWord(text, at)) {
        ++at;
    }
    return at;
}

std::size_t endOfRun(std::string_view text, std::size_t at) {
    const auto start = at;
    while (isInWord(text, at) && isNumeral(text[at]) == isNumeral(text[start])) {
        ++at;
    }
    return at;
}

std::vector<std::string_view> wordsIn(std::string_view text) {
    std::vector<std::string_view> found;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (const auto end = endOfWord(text, at); end > at) {
            found.push_back(text.substr(at, end - at));
            at = end;
        }
    }
    return found;
}

std::size_t lengthOfEscape(std::string_view text) {
    if (text.starts_with("\\x") || text.starts_with("%2F")) {
        return std::min<std::size_t>(text.size(), text[0] == '%' ? 3 : 4);
    }
    if (text.starts_with('[')) {
        const auto end = text.find_first_not_of("0123456789;", 1);
        return end > 1 && end < text.size() && text[end] == 'm' ? end + 1 : 0;
    }
    return text.starts_with("\\n") || text.starts_with("\\t") ? 2 : 0;
}

} // namespace faultline::report
