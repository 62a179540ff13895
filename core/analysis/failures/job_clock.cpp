#include "core/analysis/failures/detect_steps.h"
#include "core/model/text.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;
using Quarters = std::chrono::duration<std::int64_t, std::ratio<900>>;

/// The differences of zone that would put the job's end at the start of an outage of one of its nodes.
std::set<Quarters> offsetsThatFit(const Job& job, const std::vector<std::vector<Period>>& onsets) {
    constexpr Quarters farthest = 14h;
    std::set<Quarters> offsets;
    for (const auto node : job.nodes) {
        for (const auto& onset : onsets[indexOf(node)]) {
            const auto last = std::min(farthest, std::chrono::floor<Quarters>(*job.end - onset.start));
            for (auto offset = std::max(-farthest, std::chrono::ceil<Quarters>(*job.end - onset.end));
                 offset <= last; ++offset) {
                offsets.insert(offset);
            }
        }
    }
    return offsets;
}

} // namespace

void checkJobClock(Outages& outages) {
    constexpr std::size_t leastJobs = 3;
    std::vector<std::vector<Period>> onsets(outages.watched.size());
    for (const auto& outage : outages.all) {
        if (outage.pause != nullptr && outages.activity->voice(outage.node).usualGap) {
            // Slurm gives a node up five minutes after it falls silent.
            onsets[indexOf(outage.node)].push_back({outage.pause->period.start - 1min, outage.downBy + 6min});
        }
    }
    std::map<Quarters, std::size_t> votes;
    std::size_t voters = 0;
    for (const auto& job : outages.snapshot().records().jobs) {
        if (job.end && job.state == "NODE_FAIL") {
            const auto offsets = offsetsThatFit(job, onsets);
            voters += offsets.empty() ? 0 : 1;
            std::ranges::for_each(offsets, [&](Quarters offset) { ++votes[offset]; });
        }
    }
    // Neighbouring offsets may fit nearly as well, and most zones are whole hours apart.
    const auto best = std::ranges::max_element(
        votes, {}, [](const auto& vote) { return vote.second * (vote.first % 1h == 0h ? 5 : 4); });
    if (best == votes.end() || best->second < leastJobs || best->second * 2 <= voters ||
        votes[Quarters()] * 2 >= best->second) {
        return;
    }
    outages.clockRemarks.push_back(
        {Tone::warning,
         fmt::format(
             "{} ended in NODE_FAIL {} {} the logs show their nodes going down. The jobs or the logs were "
             "probably read in the wrong time zone, which spoils all that is said of jobs: check --tz.",
             counted(best->second, "job"), displayDuration(abs(best->first)),
             best->first > Quarters() ? "after" : "before")});
}

} // namespace faultline::failures
