#pragma once

#include "core/cluster/snapshot.h"

namespace faultline {

/// A line's position among all the lines of a case, by time. Like the other ids, it changes with each
/// snapshot.
using LogRow = std::uint32_t;
/// A line's position if the files were read one after another.
using Ordinal = std::uint32_t;

/// How a Log keeps its rows. Only core/logstore uses it, so that the layout can change.
struct LogStorage {
    /// Only for the rows on the clock, so it may be shorter than the other columns.
    std::vector<Time> times;
    std::vector<NodeId> nodes;
    /// Indexes into Log::kinds.
    std::vector<std::uint32_t> kinds;
    std::vector<Ordinal> ordinals;
    std::vector<LogRow> knownRows;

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
};

/// Takes columns in the order of the files, with offTheClock for each missing time.
/// Sorts them by time, keeping that order among equals, and fills in the ordinals.
void sortByTime(LogStorage& storage);

} // namespace faultline
