#include "core/logstore/storage.h"

#include "core/base/parallel.h"
#include "core/cluster/log_clock.h"
#include "core/store/case_file.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace faultline {

void LogStorage::pick(std::span<const LogRow> rows) {
    // A column at a time, so that only one is held twice.
    for (auto* column : {&times, &nodes, &kinds, &ordinals}) {
        *column = PackedNumbers::of(rows.size(), [&](std::size_t at) { return (*column)[rows[at]]; });
    }
    countRowsOnClock();
}

void LogStorage::countRowsOnClock() {
    const std::ranges::iota_view rows(LogRow{0}, static_cast<LogRow>(times.size()));
    rowsOnClock =
        *std::ranges::partition_point(rows, [&](LogRow row) { return times[row] != microsOf(offTheClock); });
}

void forEachLine(const LogStorage& storage, std::span<const Ordinal> lines,
                 const std::function<void(std::size_t, std::string_view)>& visit) {
    struct Task {
        const StoredBlock* block = nullptr;
        std::size_t first = 0;
        std::size_t last = 0;
    };
    std::vector<Task> tasks;
    for (auto next = lines.begin(); next != lines.end();) {
        const auto& block =
            std::ranges::upper_bound(storage.blocks, *next, {}, &StoredBlock::firstOrdinal)[-1];
        const auto first =
            std::exchange(next, std::lower_bound(next, lines.end(), block.firstOrdinal + block.lines));
        tasks.push_back({&block, static_cast<std::size_t>(first - lines.begin()),
                         static_cast<std::size_t>(next - lines.begin())});
    }
    parallelFor(tasks.size(), [&](std::size_t task) {
        const auto& [stored, first, last] = tasks[task];
        // Of many blocks, none would stay in the case's cache for long enough to be of use.
        auto& file = *storage.file;
        const auto block = tasks.size() > store::CaseFile::cachedBlocks
                               ? file.lineBlock(stored->first, file.lineForms(stored->first))
                               : file.lineBlock(stored->first);
        if (block->lines() != stored->lines) {
            file.refuseDamaged();
        }
        std::string text;
        for (auto at = first; at < last; ++at) {
            text.clear();
            block->appendLines(std::array{lines[at] - stored->firstOrdinal}, text);
            visit(at, text);
        }
    });
}

} // namespace faultline
