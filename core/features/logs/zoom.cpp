// Counts of lines in the finer bins of a zoomed plot.
#include "core/base/parallel.h"
#include "core/features/logs/selection.h"
#include "core/features/logs/sieve.h"

namespace faultline::logs {
namespace {

/// Calls `visit` with each bin and its rows, from several threads.
void forEachBin(const Log& log, const TimeBins& bins, const Scope& scope, auto visit) {
    constexpr std::size_t parts = 24;
    const auto from = std::max(bins.from, scope.since.value_or(bins.from));
    const auto to = std::min(bins.to, scope.until.value_or(bins.to));
    if (from > to) {
        return;
    }
    const auto edges = edgesOf(log, bins, log.between(from, to));
    parallelFor(parts, [&](std::size_t part) {
        for (auto bin = part; bin < TimeBins::count; bin += parts) {
            visit(bin, RowRange{edges[bin], edges[bin + 1]});
        }
    });
}

} // namespace

std::vector<LevelCounts> countsIn(const Query& query, const TimeBins& bins) {
    const Sieve sieve(query);
    std::vector<LevelCounts> counts(TimeBins::count);
    forEachBin(*query.log, bins, {}, [&](std::size_t bin, RowRange rows) {
        LevelCounts own{};
        sieve.sift(rows, [&](LogRow, Sieve::Kind kind, std::uint32_t) {
            own[kind.level] += static_cast<std::uint32_t>(kind.shown);
        });
        counts[bin] = own;
    });
    return counts;
}

HeatMap heatIn(const Selection& selection, const TimeBins& bins) {
    const Sieve sieve(selection.query);
    const auto rows = selection.heat.rows.size();
    HeatMap heat{bins.axis(), selection.heat.rows, TimeBins::count,
                 std::vector<std::uint32_t>(rows * TimeBins::count),
                 std::vector<Tone>(rows * TimeBins::count)};
    // One more row takes the lines that have none.
    std::vector<std::size_t> rowOfSlot(sieve.nodes.size(), rows);
    for (std::size_t row = 0; row < rows; ++row) {
        const auto& nodes = heat.rows[row].nodes;
        for (const auto node : nodes.empty() ? std::span(&noNode, 1) : std::span(nodes)) {
            rowOfSlot[Sieve::slotOf(node)] = row;
        }
    }
    forEachBin(selection.log(), bins, selection.query.scope, [&](std::size_t bin, RowRange range) {
        std::vector<LevelCounts> cells(rows + 1);
        sieve.sift(range, [&](LogRow, Sieve::Kind kind, std::uint32_t slot) {
            cells[rowOfSlot[slot]][kind.level] += static_cast<std::uint32_t>(kind.shown);
        });
        for (std::size_t row = 0; row < rows; ++row) {
            heat.counts[(bin * rows) + row] = cells[row][0] + cells[row][1] + cells[row][2];
            heat.tones[(bin * rows) + row] = worstTone(cells[row]);
        }
    });
    return heat;
}

} // namespace faultline::logs
