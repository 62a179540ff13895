#pragma once

#include "core/base/period.h"
#include "core/cluster/snapshot.h"

namespace faultline {

/// Results further apart than this belong to different rounds of tests.
inline constexpr std::chrono::hours gapBetweenRounds(12);

/// Everything that helps to order a record in time. Many results have no time, or only their folder's date.
struct When {
    std::optional<Time> time;
    /// The record lasted this long, or happened at some moment within this long after `time`.
    Duration length{};
    /// Null for a record that rests on no single line.
    const Source* source = nullptr;
    LineNumber line = 0;
    /// When the case first held it.
    Time imported{};
    /// It is from an earlier case, so everything in this one came after it.
    bool beforeAll = false;

    std::optional<Time> end() const { return time ? std::optional(*time + length) : std::nullopt; }
    /// Only its day is known.
    bool isDate() const;
};

When whenOf(const Snapshot& snapshot, std::optional<Time> time, Evidence evidence);

/// Whether `later` is known to come after `earlier`: by their times, their lines in one file, the order of
/// two copies of a file, the job numbers in their files' names, or a date after the other's file was last
/// written. For two records in no known order it is false both ways.
bool isAfter(const When& later, const When& earlier);
/// Whether `later` is from a copy of the file of `earlier` that overwrote it, and is not dated before it.
inline bool overwrote(const When& later, const When& earlier) {
    return earlier.source->superseded && later.source->isLaterCopyOf(*earlier.source) &&
           isAfter(later, earlier);
}
/// As isAfter(), for runs of a test. Those within one file are repeats, whose order says nothing.
inline bool isInLaterFile(const When& later, const When& earlier) {
    return later.source != earlier.source && isAfter(later, earlier);
}

} // namespace faultline
