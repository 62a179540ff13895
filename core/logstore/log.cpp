#include "core/logstore/log.h"

#include "core/base/parallel.h"
#include "core/base/ranges.h"

#include <algorithm>

namespace faultline {

bool RowList::has(LogRow row) const {
    const auto at = countLeading([&](LogRow other) { return other < row; });
    return at < size() && (*this)[at] == row;
}

std::vector<LogRow> RowList::slice(std::size_t first, std::size_t last) const {
    return mapped(std::views::iota(first, last), [&](std::size_t at) { return (*this)[at]; });
}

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

std::vector<std::uint64_t> Log::linesPerKind() const {
    std::vector<std::uint64_t> lines(kinds.size());
    for (const auto block : blocks(rows())) {
        for (const auto row : block.rows()) {
            ++lines[block.kindIndex(row)];
        }
    }
    return lines;
}

std::vector<std::size_t> Log::linesPerNode() const {
    const auto nodes = snapshot->nodeCount();
    std::vector<std::size_t> lines(nodes + 1);
    for (const auto block : blocks(rows())) {
        for (const auto row : block.rows()) {
            ++lines[std::min(indexOf(block.node(row)), nodes)];
        }
    }
    return lines;
}

std::optional<Period> Log::period() const {
    const auto end = storage_.rowsOnClock;
    return end == 0 ? std::nullopt : std::optional(Period{clockTime(0), clockTime(end - 1)});
}

std::vector<RowFields> Log::fieldsOf(const RowList& rows) const {
    std::vector<RowFields> fields(rows.size());
    for (std::size_t at = 0; at < fields.size(); ++at) {
        fields[at].row = rows[at];
    }
    std::ranges::for_each(fields, [&](RowFields& each) { each.kind = kindIndex(each.row); });
    std::ranges::for_each(fields, [&](RowFields& each) { each.time = clockTime(each.row); });
    return fields;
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

std::vector<LogRow> Log::rowsOfKinds(RowRange range,
                                     const std::function<bool(const LineKind&)>& isWanted) const {
    // Bytes are quicker to look up than the bits of a vector<bool>.
    const auto wanted =
        perKind([&](const LineKind& kind) { return static_cast<std::uint8_t>(isWanted(kind)); });
    constexpr std::size_t rowsPerTask = std::size_t{1} << 18U;
    std::vector<std::vector<LogRow>> parts(
        std::ranges::count(wanted, 1) > 0 ? (range.size() + rowsPerTask - 1) / rowsPerTask : 0);
    parallelFor(parts.size(), [&](std::size_t part) {
        const auto first = static_cast<LogRow>(range.first + (part * rowsPerTask));
        const auto* const isKindWanted = wanted.data();
        for (const auto block : blocks({first, first + std::min<LogRow>(rowsPerTask, range.last - first)})) {
            for (const auto row : block.rows()) {
                if (isKindWanted[block.kindIndex(row)] != 0) {
                    parts[part].push_back(row);
                }
            }
        }
    });
    std::vector<LogRow> found;
    found.reserve(sumOf(parts, std::ranges::size));
    std::ranges::for_each(parts,
                          [&](const auto& part) { found.insert(found.end(), part.begin(), part.end()); });
    return found;
}

std::vector<RowList> Log::rowsByNode(RowRange range,
                                     const std::function<bool(const LineKind&)>& isWanted) const {
    const auto wanted =
        perKind([&](const LineKind& kind) { return static_cast<std::uint8_t>(isWanted(kind)); });
    const auto lines = linesPerNode();
    // Each pass over the log takes some of the nodes, so that only their rows are held unpacked.
    const auto rowsPerPass =
        std::clamp<std::size_t>(size() / coreCount(), 1, std::max(size() / 12, LogRow{1} << 22U));
    std::vector<std::size_t> firstNodes = {0};
    for (std::size_t node = 0, rows = 0; node < lines.size(); ++node) {
        if (rows += lines[node]; rows >= rowsPerPass || node + 1 == lines.size()) {
            firstNodes.push_back(node + 1);
            rows = 0;
        }
    }
    std::vector<RowList> lists(lines.size());
    parallelFor(firstNodes.size() - 1, [&](std::size_t pass) {
        const auto first = firstNodes[pass];
        const auto own = std::span(lines).subspan(first, firstNodes[pass + 1] - first);
        std::vector<std::size_t> starts(own.size() + 1);
        std::partial_sum(own.begin(), own.end(), starts.begin() + 1);
        auto ends = starts;
        std::vector<LogRow> rows(starts.back());
        const auto last = lines.size() - 1;
        for (const auto block : blocks(rows.empty() ? RowRange() : range)) {
            // Neighbouring rows are of any node, so a branch on it would often be guessed wrong.
            std::array<LogRow, RowBlock::mostRows> chosen{};
            std::size_t count = 0;
            for (const auto row : block.rows()) {
                chosen[count] = row;
                count += std::min(indexOf(block.node(row)), last) - first < own.size() ? 1 : 0;
            }
            for (const auto row : std::span(chosen).first(count)) {
                if (wanted[block.kindIndex(row)] != 0) {
                    rows[ends[std::min(indexOf(block.node(row)), last) - first]++] = row;
                }
            }
        }
        for (std::size_t at = 0; at < own.size(); ++at) {
            lists[first + at] = RowList(std::span(rows).subspan(starts[at], ends[at] - starts[at]));
        }
    });
    return lists;
}

std::uint32_t Log::fileAt(Ordinal ordinal) const {
    const auto next = std::ranges::upper_bound(files, ordinal, {}, &File::firstOrdinal);
    return static_cast<std::uint32_t>(next - files.begin() - 1);
}

Evidence Log::evidenceAt(Ordinal ordinal) const {
    const auto& file = files[fileAt(ordinal)];
    return {file.source, LineNumber{ordinal - file.firstOrdinal} + 1};
}

std::optional<LogRow> Log::rowAt(Evidence place) const {
    const auto file = std::ranges::find(files, place.source, &File::source);
    if (file == files.end() || place.line == 0 || place.line > file->lines) {
        return std::nullopt;
    }
    const auto wanted = static_cast<Ordinal>(file->firstOrdinal + place.line - 1);
    if (wanted < size() && ordinal(wanted) == wanted) {
        return wanted;
    }
    for (const auto block : blocks(rows())) {
        for (const auto row : block.rows()) {
            if (block.ordinal(row) == wanted) {
                return row;
            }
        }
    }
    return std::nullopt;
}

void Log::sortInFileOrder(std::vector<LogRow>& rows) const {
    const auto ordinalOf = [&](LogRow row) { return ordinal(row); };
    if (std::ranges::is_sorted(rows, {}, ordinalOf)) {
        return;
    }
    if (rows.size() < ordinalCount() / 32) {
        std::ranges::sort(rows, {}, ordinalOf);
        return;
    }
    constexpr LogRow none = UINT32_MAX;
    std::vector<LogRow> byOrdinal(ordinalCount(), none);
    std::ranges::for_each(rows, [&](LogRow row) { byOrdinal[ordinal(row)] = row; });
    std::ranges::remove_copy(byOrdinal, rows.begin(), none);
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
    storage.ordinalOffsets = cut([&](LogRow row) { return storage_.ordinalOffsets[row] + range.first; });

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
