// A chunk is four columns: kinds of stamp, steps from stamp to stamp, hosts and shapes. Each is a byte that
// says how many bytes its numbers need, and then that many planes: every number's lowest byte, then every
// number's next. Like bytes so stand together, where zstd does well on them. The first stamp comes before
// all.
#include "core/store/log_packing.h"

#include "core/base/text.h"
#include "core/store/compression.h"

#include <algorithm>
#include <bit>

namespace faultline::store {
namespace {

/// Far beyond any date, and small enough that no sum of a stamp, a year and a shift overflows.
constexpr std::int64_t greatestStamp = std::int64_t{1} << 58U;
constexpr char noSeverity = '-';

template <typename Number>
void appendPlanes(std::string& bytes, const std::vector<Number>& numbers) {
    std::uint64_t anyBits = 0;
    for (const auto number : numbers) {
        anyBits |= static_cast<std::uint64_t>(number);
    }
    const auto planes = (std::bit_width(anyBits) + 7) / 8;
    bytes += static_cast<char>(planes);
    auto at = bytes.size();
    bytes.resize(at + (planes * numbers.size()));
    for (unsigned shift = 0; shift < planes * 8; shift += 8, at += numbers.size()) {
        std::ranges::transform(numbers, bytes.data() + at, [shift](Number number) {
            return static_cast<char>(static_cast<std::uint64_t>(number) >> shift);
        });
    }
}

template <typename Number>
bool takePlanes(std::string_view& bytes, std::size_t count, std::vector<Number>& numbers) {
    const std::size_t planes = bytes.empty() ? SIZE_MAX : static_cast<unsigned char>(bytes[0]);
    if (planes > sizeof(Number) || bytes.size() <= planes * count) {
        return false;
    }
    bytes.remove_prefix(1);
    numbers.assign(count, {});
    for (unsigned shift = 0; shift < planes * 8; shift += 8, bytes.remove_prefix(count)) {
        std::ranges::transform(numbers, bytes, numbers.begin(), [shift](Number number, char byte) {
            return static_cast<Number>(static_cast<std::uint64_t>(number) |
                                       (std::uint64_t{static_cast<unsigned char>(byte)} << shift));
        });
    }
    return true;
}

/// Small steps either way become small numbers.
std::uint64_t zigzag(std::int64_t step) {
    return (static_cast<std::uint64_t>(step) << 1U) ^ (step < 0 ? UINT64_MAX : 0);
}

std::uint64_t unzigzag(std::uint64_t code) {
    return (code >> 1U) ^ (0 - (code & 1U));
}

} // namespace

PackedLines packLines(std::string_view text, const LogColumns& columns) {
    std::vector<std::uint64_t> steps(columns.stamps.size());
    for (std::size_t line = 1; line < steps.size(); ++line) {
        steps[line] = zigzag(columns.stamps[line] - columns.stamps[line - 1]);
    }
    std::string bytes;
    appendPlanes(bytes, std::vector{columns.stamps.at(0)});
    appendPlanes(bytes, columns.kinds);
    appendPlanes(bytes, steps);
    appendPlanes(bytes, columns.hosts);
    appendPlanes(bytes, columns.shapes);
    return {steps.size(), pack(text), pack(bytes)};
}

std::optional<LogColumns> unpackColumns(std::string_view packed, std::size_t lines) {
    std::string whole;
    if (lines == 0 || !unpack(packed, whole)) {
        return std::nullopt;
    }
    std::string_view bytes = whole;
    std::vector<std::uint64_t> first;
    LogColumns columns;
    if (!takePlanes(bytes, 1, first) || !takePlanes(bytes, lines, columns.kinds) ||
        !takePlanes(bytes, lines, columns.stamps) || !takePlanes(bytes, lines, columns.hosts) ||
        !takePlanes(bytes, lines, columns.shapes) || !bytes.empty()) {
        return std::nullopt;
    }
    bool sound = std::ranges::max(columns.kinds) <= Stamp::Kind::relative;
    auto sum = first[0];
    for (auto& stamp : columns.stamps) {
        sum += unzigzag(static_cast<std::uint64_t>(stamp));
        stamp = static_cast<std::int64_t>(sum);
        sound = sound && stamp > -greatestStamp && stamp < greatestStamp;
    }
    return sound ? std::optional(std::move(columns)) : std::nullopt;
}

std::string packNames(std::span<const std::string> names) {
    return pack(join(names, "\n"));
}

std::optional<std::vector<std::string>> unpackNames(std::string_view packed) {
    std::string text;
    if (!unpack(packed, text)) {
        return std::nullopt;
    }
    const auto names = split(text, '\n');
    return std::vector<std::string>(names.begin(), names.end());
}

std::string packShapes(std::span<const LogShape> shapes) {
    std::vector<std::string> entries;
    entries.reserve(shapes.size());
    for (const auto& [text, severity] : shapes) {
        entries.push_back((severity ? static_cast<char>('0' + indexOf(*severity)) : noSeverity) + text);
    }
    return packNames(entries);
}

std::optional<LogShapes> unpackShapes(std::string_view packed) {
    auto bytes = std::make_shared<std::string>();
    if (!unpack(packed, *bytes)) {
        return std::nullopt;
    }
    auto entries = split(*bytes, '\n');
    std::vector<std::optional<Severity>> severities;
    for (auto& entry : entries) {
        if (!contains(entry, "\t")) {
            return std::nullopt;
        }
        const auto level = static_cast<std::size_t>(entry[0] - '0');
        if (entry[0] != noSeverity && level >= severityCount) {
            return std::nullopt;
        }
        severities.push_back(entry[0] == noSeverity ? std::nullopt : std::optional(idAt<Severity>(level)));
        entry.remove_prefix(1);
    }
    return LogShapes{{std::move(bytes), std::move(entries)}, std::move(severities)};
}

} // namespace faultline::store
