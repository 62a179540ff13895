#pragma once

#include "core/logstore/kinds.h"

#include <span>

namespace faultline {

/// Where files overlap, leaves one row for each line, and says so in the remarks. The rows must be in order
/// of time. A line counts as often as it stands in the one file that has it most often.
/// The masked lines are taken out of `counts`.
void maskOverlaps(Log& log, LogStorage& storage, LineCounts& counts);

/// Groups of rows with one moment, node and kind of message, each from more than one file. Only these could
/// be copies of each other, so only their text is unpacked.
struct Lookalikes {
    std::vector<LogRow> rows;
    std::vector<std::uint32_t> ends;
};

Lookalikes lookalikesOf(const Log& log);

/// By ordinal, and only for `rows`. That of a line that goes on with a message covers the lines before it
/// too.
std::vector<std::size_t> fingerprintsOf(const Log& log, const LogStorage& storage,
                                        std::span<const LogRow> rows);

} // namespace faultline
