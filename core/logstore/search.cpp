#include "core/logstore/search.h"

#include "core/base/parallel.h"
#include "core/store/case_file.h"

#include <mutex>

namespace faultline {
namespace {

/// Gathers the threads' hits.
class HitList {
public:
    HitList(const Log& log, const HitsSoFar& soFar)
        : hits_{std::vector<std::uint64_t>((log.ordinalCount() / 64) + 1), false}, soFar_(&soFar) {}

    void add(std::span<const std::uint32_t> ordinals) {
        const std::scoped_lock lock(mutex_);
        for (const auto ordinal : ordinals) {
            hits_.bits[ordinal / 64] |= std::uint64_t{1} << (ordinal % 64);
        }
        untold_ = untold_ || !ordinals.empty();
        if (const auto moment = Clock::now(); untold_ && *soFar_ && moment >= nextTelling_) {
            (*soFar_)(std::make_shared<const logs::Hits>(hits_));
            // Each telling costs the listener a pass over all lines, so a long search tells less often.
            nextTelling_ = moment + std::max<Clock::duration>(shortestPause, (moment - start_) / 2);
            untold_ = false;
        }
    }

    logs::Hits finish() { return {std::move(hits_.bits), true}; }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds shortestPause{400};

    std::mutex mutex_;
    logs::Hits hits_;
    const HitsSoFar* soFar_;
    bool untold_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point nextTelling_;
};

} // namespace

logs::Hits searchLog(store::CaseFile& file, const Log& log, const TextQuery& query, Progress& progress,
                     const HitsSoFar& soFar) {
    std::vector<std::pair<store::CaseFile::LogChunk, std::uint32_t>> chunks;
    for (const auto& each : log.files) {
        for (const auto& chunk : file.logChunks(log.snapshot->source(each.source))) {
            chunks.emplace_back(chunk, each.firstOrdinal + chunk.first.line - 1);
        }
    }
    progress.expect(chunks.size());
    HitList hits(log, soFar);
    std::atomic<std::size_t> next = 0;
    parallelFor(coreCount(), [&](std::size_t) {
        logs::Matcher matcher(query);
        std::string text;
        std::vector<std::uint32_t> found;
        for (auto at = next++; at < chunks.size(); at = next++) {
            progress.throwIfCancelled();
            const auto& chunk = chunks[at];
            file.unpackChunk(chunk.first.first, text);
            found.clear();
            matcher.findLines(text, [&](std::size_t line) {
                if (line < chunk.first.lines) {
                    found.push_back(chunk.second + static_cast<std::uint32_t>(line));
                }
            });
            hits.add(found);
            progress.advance(1);
        }
    });
    return hits.finish();
}

} // namespace faultline
