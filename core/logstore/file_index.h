#pragma once

#include "core/cluster/log_index.h"
#include "core/logstore/clocks.h"
#include "core/store/case_file.h"

namespace faultline {

/// One of a snapshot's logs, as far as it is known without reading its lines.
struct FileIndex {
    const LogFile* log = nullptr;
    LogClock clock;
    store::CaseFile::ListSizes sizes;
    LogIndex index;
    /// Another file has lines of one of its nodes in its time, and so may hold some of its lines too.
    bool mayOverlap = false;

    /// On the case's clock.
    std::optional<Period> periodOf(const LogIndex::Block& block) const;
    /// The same, with room for rules of its zone that differ from those of the machine that imported it.
    std::optional<Period> widestPeriodOf(const LogIndex::Block& block) const;
    /// Those that its lines may have, with noNode if some name none.
    std::span<const NodeId> nodes() const {
        return std::span(log->hosts).subspan(index.usesFirstHost ? 0 : 1);
    }
};

/// `shapes` has, for each log, how many it has.
std::vector<FileIndex> indexFiles(store::CaseFile& file, const Snapshot& snapshot,
                                  const ClockSettings& settings, std::span<const std::size_t> shapes);

} // namespace faultline
