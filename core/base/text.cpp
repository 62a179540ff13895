#include "core/base/text.h"

#include "core/base/number.h"
#include "core/base/transcoder.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace faultline {
namespace {

/// Takes the leading digits off `text`, and returns them without their leading zeros.
std::string_view takeNumber(std::string_view& text) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
    auto digits = text.substr(0, length);
    text.remove_prefix(length);
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

} // namespace

bool allDigits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, isDigit);
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && isBlank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isBlank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string lower(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), lowerLetter);
    return result;
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool equalsIgnoringCase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lowerLetter, lowerLetter);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> words(std::string_view text) {
    std::vector<std::string_view> found;
    found.reserve(16);
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto start = at;
        while (at < text.size() && !isBlank(text[at])) {
            ++at;
        }
        if (at > start) {
            found.push_back(text.substr(start, at - start));
        }
    }
    return found;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    std::string text;
    for (const auto& part : parts) {
        if (&part != parts.data()) {
            text += separator;
        }
        text += part;
    }
    return text;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
    std::string changed;
    for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        changed.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return changed.append(text);
}

bool naturalLess(std::string_view a, std::string_view b) {
    // Names mostly start alike. Of a number, the digits that they share count too.
    auto alike = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    while (alike > 0 && isDigit(a[alike - 1])) {
        --alike;
    }
    auto left = a.substr(alike);
    auto right = b.substr(alike);
    while (!left.empty() && !right.empty()) {
        if (isDigit(left[0]) && isDigit(right[0])) {
            const auto x = takeNumber(left);
            const auto y = takeNumber(right);
            if (x != y) {
                return x.size() != y.size() ? x.size() < y.size() : x < y;
            }
        } else if (left[0] != right[0]) {
            return static_cast<unsigned char>(left[0]) < static_cast<unsigned char>(right[0]);
        } else {
            left.remove_prefix(1);
            right.remove_prefix(1);
        }
    }
    // n01 and n1 are different nodes, so they too need an order.
    return left.empty() && right.empty() ? a < b : left.empty();
}

std::string counted(std::size_t count, std::string_view noun) {
    auto text = formatNumber(static_cast<double>(count), 0).append(" ").append(noun);
    if (count != 1 && noun.ends_with("ry")) {
        return text.replace(text.size() - 1, 1, "ies");
    }
    return count == 1 ? text : text.append(noun.ends_with("ch") ? "es" : "s");
}

std::string shortened(std::string_view text, std::size_t limit) {
    if (text.size() <= limit) {
        return std::string(text);
    }
    while (limit > 0 && U8_IS_TRAIL(text[limit])) {
        --limit;
    }
    return std::string(text.substr(0, limit)) + "…";
}

std::size_t characterCount(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return !U8_IS_TRAIL(c); }));
}

bool isAscii(std::string_view bytes) {
    std::uint64_t seen = 0;
    for (std::uint64_t eight = 0; bytes.size() >= sizeof eight; bytes.remove_prefix(sizeof eight)) {
        std::memcpy(&eight, bytes.data(), sizeof eight);
        seen |= eight;
    }
    for (const char c : bytes) {
        seen |= static_cast<unsigned char>(c);
    }
    return (seen & 0x8080'8080'8080'8080U) == 0;
}

std::string toUtf8(std::string_view bytes) {
    if (isAscii(bytes)) {
        return std::string(bytes);
    }
    thread_local Transcoder transcoder("UTF-8", "UTF-8");
    return transcoder.convert(bytes);
}

std::string printable(std::string_view text) {
    std::string safe(text);
    std::ranges::replace_if(
        safe, [](char c) { return static_cast<unsigned char>(c) < 0x20 || c == '\x7F'; }, ' ');
    return safe;
}

} // namespace faultline
