#include "core/logstore/loading.h"

#include "core/base/memory.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/logstore/column_loading.h"
#include "core/logstore/kinds.h"
#include "core/logstore/overlaps.h"
#include "core/logstore/storage.h"
#include "core/logstore/templates/cluster.h"
#include "core/store/case_file.h"

#include <algorithm>

namespace faultline {
namespace {

/// Of all the files, also those that were not loaded.
LineCounts lineCountsOf(std::span<const FileIndex> files, const CaseShapes& shapes) {
    LineCounts counts{std::vector<std::uint64_t>(shapes.variants.size())};
    for (std::size_t at = 0; at < files.size(); ++at) {
        const auto& index = files[at].index;
        for (std::size_t shape = 0; shape < index.linesOfShape.size(); ++shape) {
            counts.ofVariant[shapes.ofLog[at][shape]] += index.linesOfShape[shape];
        }
        counts.offClock += sumOf(index.blocks, &LogIndex::Block::linesOffClock);
    }
    return counts;
}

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

LogPart LogPart::of(const Scope& scope, const Snapshot& snapshot) {
    const ScopeFilter filter(scope, snapshot);
    return {scope.since, scope.until, filter.hasEveryNode() ? std::vector<bool>() : filter.nodes()};
}

Log loadLog(store::CaseFile& file, std::shared_ptr<const Snapshot> snapshot, const ClockSettings& clocks,
            const SignaturesPtr& signatures, const LogPart& part) {
    Log log(std::move(snapshot));
    if (log.snapshot->records().logs.empty()) {
        return log;
    }
    // A part takes little memory, and must not wait for this.
    const auto tidyUp = [&] { part.isWhole() ? returnFreedMemory() : void(); };
    tidyUp();
    auto& storage = log.storage_;
    storage.file = &file;
    CaseShapes shapes(file, *log.snapshot);
    const auto files = indexFiles(file, *log.snapshot, clocks, mapped(shapes.ofLog, std::ranges::size));
    log.remarks = remarksOnClocks(*log.snapshot, clocks,
                                  mapped(files, [](const FileIndex& each) { return each.index.counts; }));
    loadColumns(files, shapes, part, log, storage);
    auto counts = lineCountsOf(files, shapes);
    if (std::ranges::any_of(files, &FileIndex::mayOverlap)) {
        maskOverlaps(log, storage, counts);
    }
    describeKinds(log, storage, std::move(shapes), *signatures, counts);
    tidyUp();
    log.nodesInOrder = nodesOfLogs(*log.snapshot);
    if (counts.offClock > 0) {
        log.remarks.push_back(
            {Tone::notice, fmt::format("Off the clock, and so listed last and in no range of time: {}.",
                                       counted(counts.offClock, "line"))});
    }
    return log;
}

std::size_t countTemplates(store::CaseFile& file, const Snapshot& snapshot) {
    return templates::cluster(CaseShapes(file, snapshot).texts).size();
}

} // namespace faultline
