#pragma once

#include "core/ingest/bytes/walk.h"
#include "core/ingest/logs/block.h"
#include "core/ingest/logs/years.h"
#include "core/ingest/ordered_pool.h"
#include "core/store/pending_import.h"

namespace faultline::ingest {

/// One log on its way into the case. Its blocks are read on the pool, and stored in order.
class LogReading : public std::enable_shared_from_this<LogReading> {
public:
    /// With `hostMayBeInPath`, the relay or else the path names the node of the lines that name none.
    LogReading(SourceId source, LineParser parser, bool hostMayBeInPath, Relay relay)
        : source_(source), parser_(std::move(parser)), hostMayBeInPath_(hostMayBeInPath), relay_(relay) {}

    void add(LineNumber firstLine, std::string lines, OrderedPool& pool, store::PendingImport& pending);

    /// Once the pool has done its blocks: gives `source` its host, its counts and its warnings.
    void conclude(Source& source, const Origin& origin);
    /// If the source is then kept as a log.
    void store(store::PendingImport& pending) const;

    const Dates& dates() const { return dates_; }

private:
    void absorb(const Block& block);
    void settleHost(Source& source, const Origin& origin);

    SourceId source_;
    LineParser parser_;
    bool hostMayBeInPath_;
    /// As it stands before the next block.
    RelayReader relay_;
    Vocabulary vocabulary_;
    std::vector<std::string> hosts_;
    Oddities oddities_;
    Dates dates_;
    /// A hash of its first lines.
    std::string opening_;
    std::uint64_t messages_ = 0;
    std::uint64_t withoutHost_ = 0;
};

/// A log that is in the case, but for its year.
struct FinishedLog {
    Source* source = nullptr;
    Dates dates;
};

/// Gives each log its year, now that all are in, and tells of it in its source.
/// `dated` are the spans of time of the case's other sources.
void dateLogs(std::span<const FinishedLog> logs, std::vector<std::pair<Time, Time>> dated,
              store::PendingImport& pending);

} // namespace faultline::ingest
