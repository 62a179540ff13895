#pragma once

#include "core/base/packed_numbers.h"
#include "core/cluster/snapshot.h"

namespace faultline {

namespace store {
class CaseFile;
}

/// A line's position among all the lines of a case, by time. Like the other ids, it changes with each
/// snapshot.
using LogRow = std::uint32_t;
/// A line's position if the files were read one after another.
using Ordinal = std::uint32_t;

/// A run of lines of one file that the case stores together.
struct StoredBlock {
    Evidence first;
    Ordinal firstOrdinal = 0;
    std::uint32_t lines = 0;
    /// False if no row of the log can be one of its lines.
    bool isLoaded = true;
};

/// How a Log keeps its rows, in some five bytes each. Only core/logstore uses it, so that the layout can
/// change.
struct LogStorage {
    /// In microseconds, with offTheClock for each missing time.
    PackedNumbers times;
    /// Each is one more than its NodeId, so that noNode is 0.
    PackedNumbers nodes;
    /// Indexes into Log::kinds.
    PackedNumbers kinds;
    PackedNumbers ordinals;
    /// Those that come first.
    LogRow rowsOnClock = 0;
    std::vector<LogRow> knownRows;

    static constexpr std::int64_t storedNode(NodeId node) { return static_cast<std::uint32_t>(node) + 1U; }
    static constexpr NodeId nodeOf(std::int64_t stored) {
        return NodeId{static_cast<std::uint32_t>(stored - 1)};
    }
    /// Leaves only these rows, in this order, which must be that of time.
    void pick(std::span<const LogRow> rows);
    void countRowsOnClock();

    /// The log's snapshot keeps it open.
    store::CaseFile* file = nullptr;
    /// Of all files, in the order of their ordinals.
    std::vector<StoredBlock> blocks;

    /// Lines that have rows, and that another file holds too.
    struct Copy {
        Ordinal first = 0;
        Ordinal last = 0;
        SourceId source{};
        /// The other file came with an earlier import.
        bool isEarlier = false;
        /// Between `first` and `last` may lie lines that the other file lacks.
        std::vector<Ordinal> lines;
    };
    std::vector<Copy> copies;
    /// By ordinal: the line has no row, since another file's copy has it. Empty where no files overlap.
    std::vector<bool> masked;
};

/// Sorts rows that are in the order of their files by time, keeping that order among equals.
void sortByTime(LogStorage& storage);

/// Calls `visit` with the index and the text of each of the lines, which must be in ascending order. The
/// calls come from several threads.
void forEachLine(const LogStorage& storage, std::span<const Ordinal> lines,
                 const std::function<void(std::size_t at, std::string_view text)>& visit);

} // namespace faultline
