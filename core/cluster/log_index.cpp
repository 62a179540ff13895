#include "core/cluster/log_index.h"

#include <algorithm>
#include <utility>

namespace faultline {
namespace {

/// Moves `state` on to the next block's.
void resolveFrom(LogIndex::Block& state, const LogClock& clock, LogColumns& columns, ClockCounts& counts) {
    putOnClock(clock, columns.kinds, columns.stamps, state.clock, counts);
    const auto& kinds = columns.kinds;
    for (auto at = std::ranges::find(kinds, Stamp::Kind::continues); at != kinds.end();
         at = std::find(at + 1, kinds.end(), Stamp::Kind::continues)) {
        const auto line = static_cast<std::size_t>(at - kinds.begin());
        columns.hosts[line] = line == 0 ? state.host : columns.hosts[line - 1];
        columns.shapes[line] = line == 0 ? state.shape : columns.shapes[line - 1];
    }
    state.host = columns.hosts.back();
    state.shape = columns.shapes.back();
}

void measure(LogIndex::Block& block, std::span<const std::int64_t> times) {
    auto earliest = INT64_MAX;
    auto latest = INT64_MIN;
    for (const auto time : times) {
        if (time == microsOf(offTheClock)) {
            ++block.linesOffClock;
        } else {
            earliest = std::min(earliest, time);
            latest = std::max(latest, time);
        }
    }
    if (earliest <= latest) {
        block.period = {timeFromMicros(earliest), timeFromMicros(latest)};
    }
}

} // namespace

void LogIndex::resolve(std::size_t block, const LogClock& clock, LogColumns& columns) const {
    auto state = blocks[block];
    ClockCounts unused;
    resolveFrom(state, clock, columns, unused);
    std::fill_n(columns.stamps.begin(), state.linesBeforeFirstTime,
                microsOf(firstTime == offTheClock ? firstTime : firstTime + clock.shift));
}

LogIndexer::LogIndexer(LogClock clock, std::size_t shapes) : clock_(std::move(clock)) {
    clock_.shift = {};
    index_.linesOfShape.resize(shapes);
}

void LogIndexer::add(LogColumns columns) {
    auto& block = index_.blocks.emplace_back(next_);
    block.lines = static_cast<std::uint32_t>(columns.kinds.size());
    resolveFrom(next_, clock_, columns, index_.counts);
    measure(block, columns.stamps);
    for (const auto shape : columns.shapes) {
        ++index_.linesOfShape[shape];
    }
    index_.usesFirstHost = index_.usesFirstHost || std::ranges::count(columns.hosts, 0) > 0;
    if (!hasTime_) {
        findFirstTime(columns);
    }
}

/// What a job prints before its first timestamp takes that time.
void LogIndexer::findFirstTime(const LogColumns& columns) {
    const auto& kinds = columns.kinds;
    const auto first = std::ranges::find_if(kinds, Stamp::hasTime);
    wantsFirstTime_ = wantsFirstTime_ || std::find(kinds.begin(), first, Stamp::Kind::nearby) != first;
    hasTime_ = first != kinds.end();
    const auto before = static_cast<std::uint32_t>(first - kinds.begin());
    if (!hasTime_ || !wantsFirstTime_ || columns.stamps[before] == microsOf(offTheClock)) {
        return;
    }
    index_.firstTime = timeFromMicros(columns.stamps[before]);
    for (auto& block : index_.blocks) {
        block.linesBeforeFirstTime = &block == &index_.blocks.back() ? before : block.lines;
        block.linesOffClock -= block.linesBeforeFirstTime;
        widen(block.period, {index_.firstTime, index_.firstTime});
    }
}

} // namespace faultline
