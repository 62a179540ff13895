#include "core/logstore/log.h"

#include <algorithm>
#include <numeric>

namespace faultline {

RowRange Log::between(std::optional<Time> since, std::optional<Time> until) const {
    if (!since && !until) {
        return {0, size()};
    }
    const auto first = since ? std::ranges::lower_bound(times, *since) : times.begin();
    const auto last = until ? std::upper_bound(first, times.end(), *until) : times.end();
    return {static_cast<LogRow>(first - times.begin()), static_cast<LogRow>(last - times.begin())};
}

Evidence Log::evidence(LogRow row) const {
    const auto& file = *std::prev(std::ranges::upper_bound(files, ordinals[row], {}, &File::firstOrdinal));
    return {file.source, LineNumber{ordinals[row] - file.firstOrdinal} + 1};
}

Time Log::importedAt(LogRow row) const {
    const auto place = evidence(row);
    auto first = snapshot->source(place.source).importedAt(place.line);
    for (const auto& repeat : repeats) {
        if (repeat.firstOrdinal <= ordinals[row] && ordinals[row] <= repeat.lastOrdinal) {
            first = std::min(first, snapshot->source(repeat.other).imported);
        }
    }
    return first;
}

std::optional<LogRow> Log::rowAt(Evidence place) const {
    const auto file = std::ranges::find(files, place.source, &File::source);
    if (file == files.end() || place.line == 0 || place.line > file->lines) {
        return std::nullopt;
    }
    const auto ordinal = static_cast<std::uint32_t>(file->firstOrdinal + place.line - 1);
    if (ordinal < size() && ordinals[ordinal] == ordinal) {
        return ordinal;
    }
    const auto found = std::ranges::find(ordinals, ordinal);
    return found == ordinals.end() ? std::nullopt
                                   : std::optional(static_cast<LogRow>(found - ordinals.begin()));
}

std::vector<std::string> Log::rawLines(std::span<const LogRow> rows) const {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> inFileOrder;
    inFileOrder.reserve(rows.size());
    for (const auto row : rows) {
        inFileOrder.emplace_back(ordinals[row], static_cast<std::uint32_t>(inFileOrder.size()));
    }
    std::ranges::sort(inFileOrder);
    std::vector<std::string> lines(rows.size());
    std::shared_ptr<const TextChunk> chunk;
    for (const auto& [ordinal, at] : inFileOrder) {
        const auto place = evidence(rows[at]);
        if (!chunk || !chunk->holds(place)) {
            chunk = snapshot->textAt(place);
        }
        lines[at] = chunk ? chunk->rawLine(place.line) : "";
    }
    return lines;
}

} // namespace faultline
