#include "core/logstore/log.h"

#include "core/base/ranges.h"

#include <algorithm>

namespace faultline {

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
    std::ranges::for_each(storage_.kinds, [&](auto kind) { ++lines[kind]; });
    return lines;
}

std::vector<std::size_t> Log::linesPerNode() const {
    const auto nodes = snapshot->nodeCount();
    std::vector<std::size_t> lines(nodes + 1);
    std::ranges::for_each(storage_.nodes, [&](NodeId node) { ++lines[std::min(indexOf(node), nodes)]; });
    return lines;
}

std::optional<Period> Log::period() const {
    const auto& times = storage_.times;
    return times.empty() ? std::nullopt : std::optional(Period{times.front(), times.back()});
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
    std::shared_ptr<const TextChunk> chunk;
    for (const auto& [line, at] : inFileOrder) {
        const auto place = evidenceAt(line);
        if (!chunk || !chunk->holds(place)) {
            chunk = snapshot->textAt(place);
        }
        lines[at] = chunk ? chunk->rawLine(place.line) : "";
    }
    return lines;
}

RowRange Log::between(std::optional<Time> since, std::optional<Time> until) const {
    if (!since && !until) {
        return rows();
    }
    const auto& times = storage_.times;
    const auto first = since ? std::ranges::lower_bound(times, *since) : times.begin();
    const auto last = until ? std::upper_bound(first, times.end(), *until) : times.end();
    return {static_cast<LogRow>(first - times.begin()), static_cast<LogRow>(last - times.begin())};
}

std::span<const LogRow> Log::within(std::span<const LogRow> rows, const Period& period) const {
    const auto timeOf = [&](LogRow row) { return clockTime(row); };
    const auto first = std::ranges::lower_bound(rows, period.start, {}, timeOf);
    return {first, std::ranges::upper_bound(first, rows.end(), period.end, {}, timeOf)};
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
    std::vector<LogRow> found;
    for (const auto row : std::ranges::count(wanted, 1) > 0 ? range : RowRange()) {
        if (wanted[kindIndex(row)] != 0) {
            found.push_back(row);
        }
    }
    return found;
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
    const auto& ordinals = storage_.ordinals;
    const auto wanted = static_cast<Ordinal>(file->firstOrdinal + place.line - 1);
    if (wanted < size() && ordinals[wanted] == wanted) {
        return wanted;
    }
    const auto found = std::ranges::find(ordinals, wanted);
    return found == ordinals.end() ? std::nullopt
                                   : std::optional(static_cast<LogRow>(found - ordinals.begin()));
}

std::function<LogRow(std::size_t)> Log::fileOrder() const {
    constexpr LogRow masked = UINT32_MAX;
    auto ordered = std::make_shared<std::vector<LogRow>>(ordinalCount(), masked);
    for (const auto row : rows()) {
        (*ordered)[ordinal(row)] = row;
    }
    std::erase(*ordered, LogRow{masked});
    return [ordered](std::size_t at) { return (*ordered)[at]; };
}

Log Log::excerpt(RowRange range, std::shared_ptr<const Snapshot> other) const {
    const auto cut = [&](const auto& column) {
        return std::vector(column.begin() + range.first, column.begin() + range.last);
    };
    Log part(std::move(other));
    part.signatures = signatures;
    part.files = files;
    part.storage_ = {cut(storage_.times), cut(storage_.nodes), cut(storage_.kinds), cut(storage_.ordinals)};

    const auto newNodes = mapped(snapshot->records().hosts, [&](const auto& name) {
        return part.snapshot->findNode(name).value_or(noNode);
    });
    for (auto& node : part.storage_.nodes) {
        node = node == noNode ? node : newNodes[indexOf(node)];
    }

    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> newKinds(kinds.size(), unused);
    std::ranges::for_each(part.storage_.kinds, [&](auto kind) { newKinds[kind] = 0; });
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
    std::ranges::for_each(part.storage_.kinds, [&](auto& kind) { kind = newKinds[kind]; });
    return part;
}

} // namespace faultline
