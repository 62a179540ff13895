#pragma once

#include "core/ingest/bytes/walk.h"
#include "core/ingest/logs/block.h"
#include "core/ingest/logs/years.h"
#include "core/ingest/ordered_pool.h"
#include "core/store/pending_import.h"

namespace faultline::ingest {

/// The import of one log. Its blocks are parsed in the thread pool, and stored in order.
class LogReading : public std::enable_shared_from_this<LogReading> {
public:
    /// With `hostMayBeInPath`, lines that name no node take it from a pdsh-style label, or else the path.
    LogReading(SourceId source, LineParser parser, bool hostMayBeInPath, Relay relay)
        : source_(source), parser_(std::move(parser)), hostMayBeInPath_(hostMayBeInPath), relay_(relay) {}

    /// Takes whole lines, and hands each block to the pool when it is full.
    void add(std::string_view lines, OrderedPool& pool, store::PendingImport& pending);
    /// Hands over the last block.
    void flush(OrderedPool& pool, store::PendingImport& pending);

    /// Call it after the pool has parsed all blocks. Sets the host, the counts and the warnings of `source`.
    void conclude(Source& source, const Origin& origin, const Records& records);
    /// Stores the log's hosts and shapes. Call it only if the source is kept.
    void store(store::PendingImport& pending) const;

    const Dates& dates() const { return dates_; }
    store::CaseFile::ListSizes sizes() const { return {hosts_.size(), vocabulary_.shapeCount()}; }

private:
    void absorb(const Block& block);
    void concludeJobOutput(Source& source, const Records& records);
    void settleHost(Source& source, const Origin& origin);

    SourceId source_;
    LineParser parser_;
    bool hostMayBeInPath_;
    /// The block that is being filled.
    std::string text_;
    LineNumber firstLine_ = 1;
    std::size_t lines_ = 0;
    /// Its state at the start of that block.
    RelayReader relay_;
    Vocabulary vocabulary_;
    std::vector<std::string> hosts_;
    PeerOutliers peerOutliers_;
    Dates dates_;
    /// A hash of its first lines.
    std::string opening_;
    std::uint64_t messages_ = 0;
    std::uint64_t withoutHost_ = 0;
};

/// A log that is stored, but whose year is still to be chosen.
struct FinishedLog {
    Source* source = nullptr;
    Dates dates;
    store::CaseFile::ListSizes sizes;
};

/// Chooses each log's year, once all are imported, and warns of each guess. `dated` has the time ranges of
/// the case's other sources.
void dateLogs(std::span<const FinishedLog> logs, std::vector<std::pair<Time, Time>> dated,
              store::PendingImport& pending);

} // namespace faultline::ingest
