#include "core/store/log_packing.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/store/blocks/planes.h"
#include "core/store/compression.h"

namespace faultline::store {
namespace {

constexpr char noSeverity = '-';
/// Far beyond any date, and small enough that no sum of a time and a shift overflows.
constexpr std::uint64_t greatestTime = std::uint64_t{1} << 61U;
constexpr std::uint64_t mostYears = 1U << 30U;

/// With 0 for none.
void appendSigned(std::string& bytes, std::optional<std::int64_t> number) {
    appendNumber(bytes, number ? zigzag(static_cast<std::uint64_t>(*number)) + 1 : 0);
}

std::optional<std::int64_t> takeSigned(ByteReader& reader, std::uint64_t most = greatestTime) {
    const auto code = reader.number(most);
    return code == 0 ? std::nullopt : std::optional(static_cast<std::int64_t>(unzigzag(code - 1)));
}

void appendTime(std::string& bytes, Time time) {
    appendSigned(bytes, time == offTheClock ? std::nullopt : std::optional(microsOf(time)));
}

Time takeTime(ByteReader& reader) {
    return timeFromMicros(takeSigned(reader).value_or(microsOf(offTheClock)));
}

void appendBlock(std::string& bytes, const LogIndex::Block& block) {
    for (const auto number :
         {block.lines, block.linesOffClock, block.linesBeforeFirstTime, block.host, block.shape}) {
        appendNumber(bytes, number);
    }
    const auto period = block.period.value_or(Period{offTheClock, offTheClock});
    for (const auto time : {period.start, period.end, block.clock.previous}) {
        appendTime(bytes, time);
    }
    const auto& [last, years, leftAt] = block.clock.newYears.state;
    appendSigned(bytes, last);
    appendSigned(bytes, years);
    appendSigned(bytes, leftAt ? std::optional(leftAt->first) : std::nullopt);
    appendSigned(bytes, leftAt ? leftAt->second : 0);
}

LogIndex::Block takeBlock(ByteReader& reader, std::size_t hosts, std::size_t shapes) {
    const auto count = [&](std::size_t most) { return static_cast<std::uint32_t>(reader.number(most)); };
    const auto years = [&] { return static_cast<int>(takeSigned(reader, mostYears).value_or(0)); };
    LogIndex::Block block{.lines = count(maxBlockLines)};
    block.linesOffClock = count(block.lines);
    block.linesBeforeFirstTime = count(block.lines);
    block.host = count(hosts - 1);
    block.shape = count(shapes - 1);
    if (const Period period{takeTime(reader), takeTime(reader)};
        std::max(period.start, period.end) != offTheClock) {
        block.period = period;
    }
    block.clock.previous = takeTime(reader);
    auto& state = block.clock.newYears.state;
    state.last = takeSigned(reader);
    state.years = years();
    const auto leftAt = takeSigned(reader);
    const auto yearsThen = years();
    state.leftAt = leftAt ? std::optional(std::pair(*leftAt, yearsThen)) : std::nullopt;
    return block;
}

} // namespace

PackedLines packLines(std::string text, std::span<const std::uint32_t> heads, const LogColumns& columns) {
    std::vector<std::string> parts(1);
    appendColumn(parts, columns.kinds);
    appendColumn(parts, columns.hosts);
    appendColumn(parts, columns.shapes);
    return {heads.size(), packText(std::move(text), heads, columns.stamps), packParts(parts)};
}

std::optional<LogColumns> unpackColumns(std::string_view columns, std::string_view stamps,
                                        std::size_t lines) {
    std::string bytes;
    auto times = lines > 0 && lines <= maxBlockLines ? unpackStamps(stamps, lines) : std::nullopt;
    if (!times || !unpack(columns, bytes)) {
        return std::nullopt;
    }
    ByteReader reader(bytes);
    LogColumns read{reader.column<Stamp::Kind>(lines), std::move(*times), reader.column<std::uint32_t>(lines),
                    reader.column<std::uint32_t>(lines)};
    const bool isSound = reader.isDone() && maxOf(read.kinds, std::identity()) <= Stamp::Kind::relative;
    return isSound ? std::optional(std::move(read)) : std::nullopt;
}

std::string packIndex(const LogIndex& index) {
    std::vector<std::string> parts(1);
    auto& bytes = parts[0];
    const auto [withoutZone, withoutYear, inRepeatedHour, uptimeOnly] = index.counts;
    for (const auto number : {withoutZone, withoutYear, inRepeatedHour, uptimeOnly,
                              static_cast<std::size_t>(index.usesFirstHost), index.blocks.size()}) {
        appendNumber(bytes, number);
    }
    std::ranges::for_each(index.blocks, [&](const auto& block) { appendBlock(bytes, block); });
    appendTime(bytes, index.firstTime);
    appendColumn(parts, index.linesOfShape);
    return packParts(parts);
}

std::optional<LogIndex> unpackIndex(std::string_view packed, std::size_t hosts, std::size_t shapes) {
    std::string bytes;
    if (!unpack(packed, bytes)) {
        return std::nullopt;
    }
    ByteReader reader(bytes);
    LogIndex index{.counts = {reader.number(), reader.number(), reader.number(), reader.number()}};
    index.usesFirstHost = reader.number(1) == 1;
    for (auto blocks = reader.number(); blocks > 0 && !reader.failed(); --blocks) {
        index.blocks.push_back(takeBlock(reader, hosts, shapes));
    }
    index.firstTime = takeTime(reader);
    index.linesOfShape = reader.column<std::uint32_t>(shapes);
    return reader.isDone() ? std::optional(std::move(index)) : std::nullopt;
}

std::string packNames(std::span<const std::string> names) {
    return packParts(std::array{join(names, "\n")});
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
