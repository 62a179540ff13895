#include "core/features/telemetry/member_pairs.h"

#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/stats/pearson.h"

#include <algorithm>

namespace faultline::telemetry {

MemberPairs pairMembers(FramePtr frame, std::size_t signal, const Progress& progress) {
    constexpr std::size_t mostMembers = 2000;
    constexpr std::size_t mostValues = 25'000'000;
    const auto bins = frame->binsOf(signal);
    const auto having = indexesWhere<std::uint32_t>(
        frame->members.size(), [&](std::uint32_t member) { return frame->metrics[signal].has[member]; });
    const auto count = std::min({having.size(), mostMembers, mostValues / bins.count});
    const auto memberAt = [&](std::size_t at) { return having[at * having.size() / count]; };
    std::vector<Binned> series(count);
    parallelFor(count, [&](std::size_t at) { series[at] = frame->series(signal, memberAt(at), bins); });
    const stats::AllPairs all(std::move(series));

    // A few rows at a time, so that each other series is fetched from memory once for all of them.
    constexpr std::size_t rowsAtOnce = 4;
    std::vector<std::vector<MemberPairs::Pair>> blocks((count + rowsAtOnce - 1) / rowsAtOnce);
    parallelFor(blocks.size(), [&](std::size_t block) {
        progress.throwIfCancelled();
        const auto first = block * rowsAtOnce;
        for (auto b = first + 1; b < count; ++b) {
            for (auto a = first; a < std::min(b, first + rowsAtOnce); ++a) {
                const auto moments = all.of(a, b);
                if (const auto r = moments.r()) {
                    blocks[block].push_back(
                        {memberAt(a), memberAt(b), static_cast<std::uint32_t>(moments.count), *r});
                }
            }
        }
    });
    MemberPairs found{std::move(frame), signal, count};
    for (const auto& block : blocks) {
        found.pairs.insert(found.pairs.end(), block.begin(), block.end());
    }
    std::ranges::stable_sort(found.pairs, std::greater(), &MemberPairs::Pair::r);
    return found;
}

} // namespace faultline::telemetry
