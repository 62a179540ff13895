// The members of Log that go through all its rows.
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/logstore/log.h"

#include <algorithm>
#include <numeric>

namespace faultline {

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
        std::clamp<std::size_t>(size() / coreCount(), 1, std::max(size() / 16, LogRow{1} << 22U));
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
    returnFreedMemory();
    return lists;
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

} // namespace faultline
