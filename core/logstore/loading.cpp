#include "core/logstore/loading.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/logstore/kinds.h"
#include "core/logstore/overlaps.h"
#include "core/logstore/storage.h"
#include "core/logstore/templates/cluster.h"
#include "core/store/case_file.h"

#include <algorithm>

namespace faultline {
namespace {

/// Fills a log's columns in the order of its files.
class ColumnLoader {
public:
    ColumnLoader(store::CaseFile& file, const CaseShapes& shapes, Log& log, LogStorage& storage)
        : file_(&file), shapes_(&shapes), log_(&log), storage_(&storage) {
        std::uint64_t total = 0;
        for (const auto& each : log.snapshot->records().logs) {
            const auto& source = log.snapshot->source(each.source);
            for (const auto& chunk : file.logChunks(source)) {
                chunks_.emplace_back(log.files.size(), chunk);
            }
            log.files.push_back(
                {each.source, static_cast<Ordinal>(total), static_cast<std::uint32_t>(source.lines)});
            total += source.lines;
        }
        if (total >= UINT32_MAX) {
            fail("the case holds {} of logs, and at most {} can be opened at once", counted(total, "line"),
                 counted(UINT32_MAX - 1, "line"));
        }
        // Most of this is the system's handing out of pages, which cores can share.
        parallelFor(2, [&](std::size_t half) {
            if (half == 0) {
                storage.times.resize(total);
            } else {
                storage.nodes.resize(total);
                storage.kinds.resize(total);
                stampKinds_.resize(total);
            }
        });
    }

    std::vector<ClockCounts> load(std::span<const LogClock> clocks) {
        parallelFor(chunks_.size(),
                    [&](std::size_t at) { loadChunk(chunks_[at].first, chunks_[at].second); });
        std::vector<ClockCounts> counts(clocks.size());
        parallelFor(clocks.size(), [&](std::size_t at) {
            const auto [source, first, lines] = log_->files[at];
            joinContinuations(first, first + lines);
            counts[at] = putOnClock(clocks[at], std::span(stampKinds_).subspan(first, lines),
                                    std::span(storage_->times).subspan(first, lines));
        });
        return counts;
    }

private:
    void loadChunk(std::size_t index, const store::CaseFile::LogChunk& chunk) {
        const auto& hosts = log_->snapshot->records().logs[index].hosts;
        const auto& variants = shapes_->ofLog[index];
        const auto columns = file_->logColumns(chunk, hosts.size(), variants.size());
        const auto first = log_->files[index].firstOrdinal + chunk.first.line - 1;
        std::ranges::copy(columns.kinds, &stampKinds_[first]);
        std::ranges::transform(columns.stamps, &storage_->times[first], timeFromMicros);
        std::ranges::transform(columns.hosts, &storage_->nodes[first],
                               [&](auto host) { return hosts[host]; });
        std::ranges::transform(columns.shapes, &storage_->kinds[first],
                               [&](auto shape) { return kindOfVariant(variants[shape]); });
    }

    void joinContinuations(std::uint32_t first, std::uint32_t last) {
        for (auto row = first + 1; row < last; ++row) {
            if (stampKinds_[row] == Stamp::Kind::continues) {
                storage_->nodes[row] = storage_->nodes[row - 1];
                storage_->kinds[row] = continuationOf(storage_->kinds[row - 1]);
            }
        }
    }

    store::CaseFile* file_;
    const CaseShapes* shapes_;
    const Log* log_;
    LogStorage* storage_;
    std::vector<std::pair<std::size_t, store::CaseFile::LogChunk>> chunks_;
    std::vector<Stamp::Kind> stampKinds_;
};

std::vector<NodeId> nodesOfLogs(const Snapshot& snapshot) {
    std::vector<NodeId> nodes;
    for (const auto& log : snapshot.records().logs) {
        nodes.insert(nodes.end(), log.hosts.begin(), log.hosts.end());
    }
    std::erase(nodes, noNode);
    sortUnique(nodes);
    return snapshot.topology().inOrder(std::move(nodes));
}

} // namespace

Log loadLog(store::CaseFile& file, std::shared_ptr<const Snapshot> snapshot, const ClockSettings& clocks,
            const SignaturesPtr& signatures) {
    Log log(std::move(snapshot));
    if (log.snapshot->records().logs.empty()) {
        return log;
    }
    returnFreedMemory();
    CaseShapes shapes(file, *log.snapshot);
    const auto counts = ColumnLoader(file, shapes, log, log.storage_).load(clocksOf(*log.snapshot, clocks));
    log.remarks = remarksOnClocks(*log.snapshot, clocks, counts);
    sortByTime(log.storage_);
    maskOverlaps(file, log, log.storage_);
    describeKinds(log, log.storage_, std::move(shapes), *signatures);
    log.nodesInOrder = nodesOfLogs(*log.snapshot);
    if (const auto off = log.rowsOffClock().size(); off > 0) {
        log.remarks.push_back(
            {Tone::notice, fmt::format("Off the clock, and so listed last and in no range of time: {}.",
                                       counted(off, "line"))});
    }
    return log;
}

std::size_t countTemplates(store::CaseFile& file, const Snapshot& snapshot) {
    return templates::cluster(CaseShapes(file, snapshot).texts).size();
}

} // namespace faultline
