#include "core/logstore/search.h"

#include "core/base/parallel.h"
#include "core/logstore/block_search.h"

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

void LogSearch::search(std::span<const StoredBlock> blocks,
                       const std::function<void(std::span<const Ordinal>)>& found) const {
    progress_->expect(blocks.size());
    std::atomic<std::size_t> next = 0;
    parallelFor(std::min(coreCount(), blocks.size()), [&](std::size_t) {
        BlockSearch search(*log_->storage_.file, query_);
        for (auto at = next++; at < blocks.size(); at = next++) {
            progress_->throwIfCancelled();
            found(search.linesIn(blocks[at]));
            progress_->advance(1);
        }
    });
}

logs::Hits LogSearch::hits(const HitsSoFar& soFar) const {
    HitList hits(*log_, soFar);
    search(filtered(log_->storage_.blocks, &StoredBlock::isLoaded), [&](auto lines) { hits.add(lines); });
    return hits.finish();
}

std::size_t LogSearch::count() const {
    const auto& masked = log_->storage_.masked;
    std::atomic<std::size_t> count = 0;
    search(log_->storage_.blocks, [&](std::span<const Ordinal> lines) {
        count += masked.empty() ? lines.size() : countIf(lines, [&](Ordinal line) { return !masked[line]; });
    });
    return count;
}

} // namespace faultline
