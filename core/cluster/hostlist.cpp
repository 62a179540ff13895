#include "core/cluster/hostlist.h"

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace faultline {
namespace {

constexpr std::size_t maxDigits = 18;
/// The limit of DNS.
constexpr std::size_t longestHostName = 253;

void checkSize(std::size_t size) {
    if (size > maxHostlistSize) {
        fail("it names more than {}", counted(maxHostlistSize, "host"));
    }
}

/// "01-03,7" becomes 01, 02, 03 and 7.
std::vector<std::string> expandRanges(std::string_view ranges) {
    std::vector<std::string> numbers;
    for (const auto range : split(ranges, ',')) {
        const auto ends = split(range, '-');
        const auto from = trim(ends.front());
        const auto to = trim(ends.back());
        if (ends.size() > 2 || !allDigits(from) || !allDigits(to) ||
            std::max(from.size(), to.size()) > maxDigits) {
            fail("'{}' is not a number or a range", range);
        }
        const auto first = parseInteger(from).value_or(0);
        const auto last = parseInteger(to).value_or(0);
        if (last < first) {
            fail("the range {} runs backwards", range);
        }
        checkSize(numbers.size() + static_cast<std::size_t>(last - first) + 1);
        for (auto number = first; number <= last; ++number) {
            numbers.push_back(fmt::format("{:0{}}", number, from.size()));
        }
    }
    return numbers;
}

/// Expands the name at the front of `text`, and takes it off.
std::vector<std::string> takeName(std::string_view& text) {
    std::vector<std::string> names(1);
    while (!text.empty() && text[0] != ',' && !isBlank(text[0])) {
        auto end = std::min(text.find_first_of("[], \t\r\n"), text.size());
        std::vector<std::string> endings{std::string(text.substr(0, end))};
        if (end == 0) {
            end = text.find(']');
            if (text[0] == ']' || end == std::string_view::npos) {
                fail("its brackets do not match");
            }
            endings = expandRanges(text.substr(1, end++ - 1));
        }
        text.remove_prefix(end);
        checkSize(names.size() * endings.size());
        if (names.back().size() + endings.back().size() > longestHostName) {
            fail("a name in it is longer than {}", counted(longestHostName, "byte"));
        }
        std::vector<std::string> longer;
        for (const auto& name : names) {
            for (const auto& ending : endings) {
                longer.push_back(name + ending);
            }
        }
        names = std::move(longer);
    }
    return names;
}

/// Whether a range that starts at `first` and has reached `last` would spell its next number as `next`.
bool continuesRange(const std::string& first, const std::string& last, const std::string& next) {
    return fmt::format("{:0{}}", parseInteger(last).value_or(0) + 1, first.size()) == next;
}

std::string compressRanges(std::vector<std::string> numbers) {
    std::ranges::sort(numbers, {},
                      [](const auto& digits) { return std::pair(digits.size(), std::string_view(digits)); });
    std::vector<std::string> ranges;
    for (std::size_t first = 0; first < numbers.size();) {
        auto last = first;
        while (last + 1 < numbers.size() &&
               continuesRange(numbers[first], numbers[last], numbers[last + 1])) {
            ++last;
        }
        ranges.push_back(first == last ? numbers[first] : numbers[first] + "-" + numbers[last]);
        first = last + 1;
    }
    return numbers.size() == 1 ? ranges[0] : "[" + join(ranges, ",") + "]";
}

} // namespace

std::vector<std::string> expandHostlist(std::string_view hostlist) {
    std::vector<std::string> hosts;
    try {
        for (auto rest = hostlist; !rest.empty();) {
            if (rest[0] == ',' || isBlank(rest[0])) {
                rest.remove_prefix(1);
                continue;
            }
            std::ranges::move(takeName(rest), std::back_inserter(hosts));
            checkSize(hosts.size());
        }
    } catch (const Error& error) {
        fail("'{}' is not a hostlist: {}", shortened(hostlist, 80), error.what());
    }
    return hosts;
}

std::string compressHostlist(std::vector<std::string> hosts) {
    sortUnique(hosts);
    std::vector<std::string> parts;
    std::map<std::string, std::vector<std::string>> numbersByPrefix;
    for (const auto& host : hosts) {
        const auto start = host.find_last_not_of("0123456789") + 1;
        if (start == 0 || start == host.size() || host.size() - start > maxDigits) {
            parts.push_back(host);
        } else {
            numbersByPrefix[host.substr(0, start)].push_back(host.substr(start));
        }
    }
    for (auto& [prefix, numbers] : numbersByPrefix) {
        parts.push_back(prefix + compressRanges(std::move(numbers)));
    }
    std::ranges::sort(parts, naturalLess);
    return join(parts, ",");
}

} // namespace faultline
