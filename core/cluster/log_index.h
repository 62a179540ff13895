#pragma once

#include "core/base/period.h"
#include "core/cluster/log_clock.h"

namespace faultline {

/// What is known of a log without reading its lines: enough to pass over a block, or to read any by itself.
/// Its times are before the user's shift.
struct LogIndex {
    struct Block {
        std::uint32_t lines = 0;
        std::uint32_t linesOffClock = 0;
        /// Of the other lines.
        std::optional<Period> period;

        // What its lines need of those before them.
        ClockState clock;
        /// Of the message that its first lines may continue.
        std::uint32_t host = 0;
        std::uint32_t shape = 0;
        /// So many of its first lines come before any with a time, and take `firstTime`.
        std::uint32_t linesBeforeFirstTime = 0;
    };
    std::vector<Block> blocks;
    Time firstTime = offTheClock;
    ClockCounts counts;
    /// A line that continues a message counts for that message's shape.
    std::vector<std::uint32_t> linesOfShape;
    /// Some line names no host.
    bool usesFirstHost = false;

    /// Turns the stamps of a block's columns into microseconds of UTC, and gives each line that continues a
    /// message its host and shape. The clock must be the one that the index was made with, but for its shift.
    void resolve(std::size_t block, const LogClock& clock, LogColumns& columns) const;
};

/// Makes a log's index from its blocks, in order.
class LogIndexer {
public:
    LogIndexer(LogClock clock, std::size_t shapes);

    void add(LogColumns columns);
    LogIndex finish() { return std::move(index_); }

private:
    void findFirstTime(const LogColumns& columns);

    LogClock clock_;
    LogIndex index_;
    /// What the next block starts with.
    LogIndex::Block next_;
    bool hasTime_ = false;
    bool wantsFirstTime_ = false;
};

} // namespace faultline
