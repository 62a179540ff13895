#include "core/logstore/log.h"

#include "core/base/ranges.h"

#include <algorithm>

namespace faultline {
namespace {

template <typename Field>
std::vector<Field> gathered(const PackedNumbers& column, std::span<const LogRow> rows, auto convert) {
    constexpr std::size_t ahead = 16;
    std::vector<Field> fields(rows.size());
    for (std::size_t at = 0; at < rows.size(); ++at) {
        column.prefetchGroup(rows[std::min(at + (2 * ahead), rows.size() - 1)]);
        column.prefetch(rows[std::min(at + ahead, rows.size() - 1)]);
        fields[at] = convert(column[rows[at]]);
    }
    return fields;
}

} // namespace

std::uint64_t Log::systemLines() const {
    if (snapshot->jobFiles().empty()) {
        return size();
    }
    std::uint64_t lines = 0;
    const auto counts = linesPerKind();
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        lines += kinds[kind].isJobOutput ? 0 : counts[kind];
    }
    return lines;
}

std::optional<Period> Log::period() const {
    const auto end = storage_.rowsOnClock;
    return end == 0 ? std::nullopt : std::optional(Period{clockTime(0), clockTime(end - 1)});
}

std::vector<Time> Log::clockTimes(std::span<const LogRow> rows) const {
    return gathered<Time>(storage_.times, rows, timeFromMicros);
}

std::vector<std::uint32_t> Log::kindIndexes(std::span<const LogRow> rows) const {
    return gathered<std::uint32_t>(storage_.kinds, rows,
                                   [](auto kind) { return static_cast<std::uint32_t>(kind); });
}

Time Log::importedAt(LogRow row) const {
    const auto place = evidence(row);
    auto first = snapshot->source(place.source).importedAt(place.line);
    for (const auto& copy : storage_.copies) {
        if (copy.isEarlier && copy.first <= ordinal(row) && ordinal(row) <= copy.last) {
            first = std::min(first, snapshot->source(copy.source).imported);
        }
    }
    return first;
}

std::vector<std::uint64_t> Log::ordinalsIn(const std::function<bool(const Source&)>& isWanted) const {
    std::vector<std::uint64_t> bits((ordinalCount() / 64) + 1);
    const auto set = [&](Ordinal line) { bits[line / 64] |= std::uint64_t{1} << (line % 64); };
    for (const auto& file : files) {
        if (isWanted(snapshot->source(file.source))) {
            std::ranges::for_each(std::views::iota(file.firstOrdinal, file.firstOrdinal + file.lines), set);
        }
    }
    for (const auto& copy : storage_.copies) {
        if (isWanted(snapshot->source(copy.source))) {
            std::ranges::for_each(copy.lines, set);
        }
    }
    return bits;
}

std::vector<std::string> Log::rawLines(std::span<const LogRow> rows) const {
    std::vector<std::pair<Ordinal, std::uint32_t>> inFileOrder;
    inFileOrder.reserve(rows.size());
    for (const auto row : rows) {
        inFileOrder.emplace_back(ordinal(row), static_cast<std::uint32_t>(inFileOrder.size()));
    }
    std::ranges::sort(inFileOrder);
    std::vector<std::string> lines(rows.size());
    forEachLine(storage_, mapped(inFileOrder, [](const auto& entry) { return entry.first; }),
                [&](std::size_t at, std::string_view text) { lines[inFileOrder[at].second] = text; });
    return lines;
}

RowRange Log::between(std::optional<Time> since, std::optional<Time> until) const {
    if (!since && !until) {
        return rows();
    }
    const auto timeOf = [&](LogRow row) { return clockTime(row); };
    const auto onClock = rowsOnClock();
    const auto first = std::ranges::lower_bound(onClock, since.value_or(Time::min()), {}, timeOf);
    return {*first, *std::ranges::upper_bound(first, onClock.end(), until.value_or(Time::max()), {}, timeOf)};
}

std::span<const LogRow> Log::within(std::span<const LogRow> rows, const Period& period) const {
    const auto timeOf = [&](LogRow row) { return clockTime(row); };
    const auto first = std::ranges::lower_bound(rows, period.start, {}, timeOf);
    return {first, std::ranges::upper_bound(first, rows.end(), period.end, {}, timeOf)};
}

std::vector<LogRow> Log::within(const RowList& rows, const Period& period, std::size_t most) const {
    const auto last = rows.countLeading([&](LogRow row) { return clockTime(row) <= period.end; });
    auto first = last;
    while (first > 0 && last - first < most && clockTime(rows[first - 1]) >= period.start) {
        --first;
    }
    return rows.slice(first, last);
}

std::span<const LogRow> Log::knownRows(RowRange range) const {
    return {std::ranges::lower_bound(storage_.knownRows, range.first),
            std::ranges::lower_bound(storage_.knownRows, range.last)};
}

std::uint32_t Log::fileAt(Ordinal ordinal) const {
    const auto next = std::ranges::upper_bound(files, ordinal, {}, &File::firstOrdinal);
    return static_cast<std::uint32_t>(next - files.begin() - 1);
}

Evidence Log::evidenceAt(Ordinal ordinal) const {
    const auto& file = files[fileAt(ordinal)];
    return {file.source, LineNumber{ordinal - file.firstOrdinal} + 1};
}

Log Log::excerpt(RowRange range, std::shared_ptr<const Snapshot> other) const {
    const auto cut = [&](auto numberOfRow) {
        return PackedNumbers::of(
            range.size(), [&](std::size_t at) { return numberOfRow(static_cast<LogRow>(range.first + at)); });
    };
    Log part(std::move(other));
    part.signatures = signatures;
    part.files = files;
    auto& storage = part.storage_;
    storage.file = storage_.file;
    storage.blocks = storage_.blocks;
    storage.rowsOnClock = static_cast<LogRow>(range.size());
    storage.times = cut([&](LogRow row) { return storage_.times[row]; });
    storage.ordinals = cut([&](LogRow row) { return ordinal(row); });

    const auto newNodes = mapped(snapshot->records().hosts, [&](const auto& name) {
        return part.snapshot->findNode(name).value_or(noNode);
    });
    storage.nodes = cut([&](LogRow row) {
        const auto old = node(row);
        return LogStorage::storedNode(old == noNode ? old : newNodes[indexOf(old)]);
    });

    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> newKinds(kinds.size(), unused);
    for (const auto block : blocks(range)) {
        std::ranges::for_each(block.rows(), [&](LogRow row) { newKinds[block.kindIndex(row)] = 0; });
    }
    // Kinds are in the order of their shapes.
    std::vector<std::uint32_t> ownShapes;
    part.kinds.reserve(countIf(newKinds, [](auto kind) { return kind == 0; }));
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        if (newKinds[kind] == unused) {
            continue;
        }
        if (ownShapes.empty() || ownShapes.back() != kinds[kind].shape) {
            ownShapes.push_back(kinds[kind].shape);
        }
        newKinds[kind] = static_cast<std::uint32_t>(part.kinds.size());
        part.kinds.emplace_back(kinds[kind]).shape = static_cast<std::uint32_t>(ownShapes.size() - 1);
    }
    part.shapes = shapes.subset(ownShapes);
    storage.kinds = cut([&](LogRow row) { return newKinds[kindIndex(row)]; });
    return part;
}

} // namespace faultline
