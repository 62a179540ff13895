#include "core/report/pseudonyms/addresses.h"

#include "core/base/text.h"
#include "core/report/pseudonyms/name_rules.h"
#include "core/report/pseudonyms/name_text.h"

#include <algorithm>
#include <array>

namespace faultline::report {
namespace {

constexpr bool isHexDigit(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

char charAt(std::string_view text, std::size_t at) {
    return at < text.size() ? text[at] : '\0';
}

bool endsWithVersionWord(std::string_view before) {
    before = before.substr(0, before.find_last_not_of(" \t:=\"'(") + 1);
    auto start = before.size();
    while (start > 0 && isLetter(before[start - 1])) {
        --start;
    }
    const auto word = lower(before.substr(start));
    return nameRules().versionWords.contains(word) || word.ends_with("version");
}

/// The length of the IPv4 address at `start`; 0 if there is none.
std::size_t lengthOfIpv4(std::string_view line, std::size_t start) {
    std::array<int, 4> octets{};
    auto at = start;
    for (auto& octet : octets) {
        if (&octet != octets.data() && charAt(line, at++) != '.') {
            return 0;
        }
        const auto first = at;
        for (; isDigit(charAt(line, at)) && at - first < 4; ++at) {
            octet = octet * 10 + (line[at] - '0');
        }
        if (at == first || octet > 255 || (line[first] == '0' && at - first > 1)) {
            return 0;
        }
    }
    const char before = charAt(line, start - 1);
    const bool isPrivate = octets[0] == 10 || (octets[0] == 192 && octets[1] == 168) ||
                           (octets[0] == 172 && octets[1] / 16 == 1);
    // As in "libcudnn.so.8.9.2.26" and "ofed-5.8.1.1". Lustre writes "MGC10.1.0.4@o2ib".
    const bool isInName = isLetter(before) || isLetter(charAt(line, at)) ||
                          (contains("-._", {&before, 1}) && isInWord(line, start - 2));
    const bool goesOn = (charAt(line, at) == '.' && isDigit(charAt(line, at + 1))) ||
                        (before == '.' && isDigit(charAt(line, start - 2)));
    const bool isEveryones = octets[0] == 0 || octets[0] == 127 || octets[0] >= 224;
    if (isEveryones || ((isInName || goesOn) && !isPrivate && charAt(line, at) != '@') ||
        (goesOn && octets[0] == 10 && before == '.') || endsWithVersionWord(line.substr(0, start))) {
        return 0;
    }
    return at - start;
}

/// A MAC address has six pairs of digits, or more for InfiniBand and in a firewall's log.
std::size_t lengthOfMac(std::string_view text) {
    const char separator = charAt(text, 2);
    if (separator != ':' && separator != '-') {
        return 0;
    }
    std::size_t pairs = 0;
    for (std::size_t at = 0;
         isHexDigit(charAt(text, at)) && isHexDigit(charAt(text, at + 1)) && !isInWord(text, at + 2);
         at += 3) {
        ++pairs;
        if (charAt(text, at + 2) != separator) {
            break;
        }
    }
    const auto mac = text.substr(0, (pairs * 3) - 1);
    const bool isLongEnough = pairs == 6 || (separator == ':' && (pairs == 14 || pairs == 20));
    return isLongEnough && mac.find_first_not_of("0fF:-") != std::string_view::npos ? mac.size() : 0;
}

std::size_t lengthOfIpv6(std::string_view text) {
    // Every range in use starts with four digits, the first of them 2, 3 or f.
    if (charAt(text, 4) != ':' || !contains("23fF", text.substr(0, 1))) {
        return 0;
    }
    std::size_t groups = 0;
    std::size_t end = 0;
    bool hasGap = false;
    for (std::size_t at = 0; groups < 8;) {
        const auto group = text.substr(at, endOfWord(text, at) - at);
        if (group.empty() || group.size() > 4 || !std::ranges::all_of(group, isHexDigit)) {
            break;
        }
        ++groups;
        end = at + group.size();
        if (charAt(text, end) != ':') {
            break;
        }
        const bool isGap = charAt(text, end + 1) == ':';
        hasGap = hasGap || isGap;
        at = end + (isGap ? 2 : 1);
    }
    return groups == 8 || (hasGap && groups >= 2) ? end : 0;
}

} // namespace

std::vector<std::string_view> addressesIn(std::string_view line) {
    std::vector<std::string_view> found;
    // Each has a separator within its first five bytes, and separators are few.
    for (std::size_t at = 1; at < line.size(); ++at) {
        const char c = line[at];
        if ((c != '.' && c != ':' && c != '-') || !isHexDigit(line[at - 1])) {
            continue;
        }
        auto start = at;
        while (start > 0 && (c == '.' ? isDigit(line[start - 1]) : isHexDigit(line[start - 1]))) {
            --start;
        }
        std::size_t length = 0;
        if (c == '.') {
            length = lengthOfIpv4(line, start);
        } else if (!isInWord(line, start - 1)) {
            length = at - start == 2 ? lengthOfMac(line.substr(start)) : lengthOfIpv6(line.substr(start));
        }
        if (length > 0) {
            found.push_back(line.substr(start, length));
            at = start + length;
        }
    }
    return found;
}

} // namespace faultline::report
