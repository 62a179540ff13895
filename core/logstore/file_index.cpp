#include "core/logstore/file_index.h"

#include <algorithm>

namespace faultline {
namespace {

/// The time in which a file has lines of a node. All lines off the clock share one moment.
struct NodeSpan {
    NodeId node{};
    Period period;
    FileIndex* file = nullptr;
};

std::vector<NodeSpan> nodeSpansOf(std::span<FileIndex> files) {
    std::vector<NodeSpan> spans;
    for (auto& file : files) {
        std::optional<Period> onClock;
        std::optional<Period> offClock;
        for (const auto& block : file.index.blocks) {
            if (const auto period = file.periodOf(block)) {
                widen(onClock, *period);
            }
            offClock = block.linesOffClock > 0 ? Period{offTheClock, offTheClock} : offClock;
        }
        for (const auto& period : {onClock, offClock}) {
            // Two jobs may print the same, and neither is a copy of the other.
            for (const auto node :
                 period && !file.log->isJobOutput ? file.nodes() : std::span<const NodeId>()) {
                spans.push_back({node, *period, &file});
            }
        }
    }
    return spans;
}

void findPossibleOverlaps(std::span<FileIndex> files) {
    auto spans = files.size() < 2 ? std::vector<NodeSpan>() : nodeSpansOf(files);
    std::ranges::sort(spans, {},
                      [](const NodeSpan& span) { return std::pair(span.node, span.period.start); });
    const NodeSpan* longest = nullptr;
    for (const auto& span : spans) {
        const bool meets =
            longest != nullptr && longest->node == span.node && longest->period.end >= span.period.start;
        if (meets && longest->file != span.file) {
            longest->file->mayOverlap = span.file->mayOverlap = true;
        }
        longest = meets && longest->period.end >= span.period.end ? longest : &span;
    }
}

} // namespace

std::optional<Period> FileIndex::periodOf(const LogIndex::Block& block) const {
    return block.period
               ? std::optional(Period{block.period->start + clock.shift, block.period->end + clock.shift})
               : std::nullopt;
}

std::optional<Period> FileIndex::widestPeriodOf(const LogIndex::Block& block) const {
    const std::chrono::hours room(index.counts.withoutZone > 0 ? 3 : 0);
    const auto period = periodOf(block);
    return period ? std::optional(Period{period->start - room, period->end + room}) : std::nullopt;
}

std::vector<FileIndex> indexFiles(store::CaseFile& file, const Snapshot& snapshot,
                                  const ClockSettings& settings, std::span<const std::size_t> shapes) {
    std::vector<FileIndex> files;
    for (auto& clock : clocksOf(snapshot, settings)) {
        const auto& log = snapshot.records().logs[files.size()];
        const auto& source = snapshot.source(log.source);
        const store::CaseFile::ListSizes sizes{log.hosts.size(), shapes[files.size()]};
        auto index = file.logIndex(source, sizes);
        if (clock.boot != source.options.boot && index.counts.uptimeOnly > 0) {
            index = file.makeLogIndex(source.id, clock, sizes);
        }
        files.push_back({&log, std::move(clock), sizes, std::move(index)});
    }
    findPossibleOverlaps(files);
    return files;
}

} // namespace faultline
