#pragma once

#include "core/base/progress.h"
#include "core/logstore/log.h"
#include "core/logstore/text_matcher.h"

namespace faultline {

/// Told of the hits so far: as soon as there is one, and then at growing intervals. Called on any thread.
using HitsSoFar = std::function<void(std::shared_ptr<const logs::Hits>)>;

/// Searches the stored blocks of a log's lines, on all cores.
class LogSearch {
public:
    LogSearch(const Log& log, TextQuery query, Progress& progress)
        : log_(&log), query_(std::move(query)), progress_(&progress) {}

    /// Right for each line that has a row.
    logs::Hits hits(const HitsSoFar& soFar = {}) const;
    /// How many rows of the whole log would have the text, whichever part of it was loaded.
    std::size_t count() const;

private:
    /// Calls `found` with the hits of each block, from several threads.
    void search(std::span<const StoredBlock> blocks,
                const std::function<void(std::span<const Ordinal>)>& found) const;

    const Log* log_;
    TextQuery query_;
    Progress* progress_;
};

} // namespace faultline
