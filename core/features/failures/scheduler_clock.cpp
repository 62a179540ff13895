#include "core/base/text.h"
#include "core/features/failures/detect_steps.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;
using Quarters = std::chrono::duration<std::int64_t, std::ratio<900>>;

/// A time at which the scheduler found one of these nodes down.
struct Loss {
    Time time;
    std::span<const NodeId> nodes;
};

/// The time zone offsets that would put the loss at the start of an outage of one of its nodes.
std::set<Quarters> offsetsThatFit(const Loss& loss, const std::vector<std::vector<Period>>& onsets) {
    constexpr Quarters farthest = 14h;
    std::set<Quarters> offsets;
    for (const auto node : loss.nodes) {
        for (const auto& onset : onsets[indexOf(node)]) {
            const auto last = std::min(farthest, std::chrono::floor<Quarters>(loss.time - onset.start));
            for (auto offset = std::max(-farthest, std::chrono::ceil<Quarters>(loss.time - onset.end));
                 offset <= last; ++offset) {
                offsets.insert(offset);
            }
        }
    }
    return offsets;
}

/// The offset that most of the losses agree on, and how many do. Absent if the clocks seem to agree.
std::optional<std::pair<Quarters, std::size_t>>
commonOffsetOf(std::span<const Loss> losses, const std::vector<std::vector<Period>>& onsets) {
    constexpr std::size_t leastLosses = 3;
    std::map<Quarters, std::size_t> votes{{Quarters(), 0}};
    std::size_t voters = 0;
    for (const auto& loss : losses) {
        const auto offsets = offsetsThatFit(loss, onsets);
        voters += offsets.empty() ? 0 : 1;
        std::ranges::for_each(offsets, [&](Quarters offset) { ++votes[offset]; });
    }
    // Neighbouring offsets may fit nearly as well, and most zones are whole hours apart.
    const auto best = std::ranges::max_element(
        votes, {}, [](const auto& vote) { return vote.second * (vote.first % 1h == 0h ? 5 : 4); });
    if (best->second < leastLosses || best->second * 2 <= voters || votes[Quarters()] * 2 >= best->second) {
        return std::nullopt;
    }
    return *best;
}

} // namespace

void checkSchedulerClock(Outages& outages) {
    std::vector<std::vector<Period>> onsets(outages.watched.size());
    for (const auto& outage : outages.all) {
        if (outage.pause != nullptr && outages.activity->cadence(outage.node).heartbeatPeriod) {
            // Slurm marks a node down five minutes after it falls silent.
            onsets[indexOf(outage.node)].push_back({outage.pause->period.start - 1min, outage.downBy + 6min});
        }
    }
    std::vector<Loss> ofJobs;
    for (const auto& job : outages.snapshot().records().jobs) {
        if (job.end && job.state == "NODE_FAIL") {
            ofJobs.push_back({*job.end, job.nodes});
        }
    }
    std::vector<Loss> ofNodes;
    for (const auto& record : outages.snapshot().records().downtimes) {
        if (record.origin == Downtime::Origin::scheduler && record.kind == Downtime::Kind::down) {
            ofNodes.push_back({record.start, {&record.node, 1}});
        }
    }
    const auto apart = [](Quarters offset) {
        return displayDuration(abs(offset)) + (offset > Quarters() ? " after" : " before");
    };
    if (const auto found = commonOffsetOf(ofJobs, onsets)) {
        outages.clockRemarks.push_back(
            {Tone::warning,
             fmt::format(
                 "{} ended in NODE_FAIL {} the logs show their nodes going down. The jobs or the logs were "
                 "probably read in the wrong time zone, which spoils all that is said of jobs: check --tz.",
                 counted(found->second, "job"), apart(found->first))});
    }
    if (const auto found = commonOffsetOf(ofNodes, onsets)) {
        outages.clockRemarks.push_back(
            {Tone::warning, fmt::format("The scheduler dates {} {} the nodes' own logs do. One of them was "
                                        "probably read in the wrong time zone, so these outages may count "
                                        "twice: check --tz.",
                                        counted(found->second, "outage"), apart(found->first))});
    }
}

} // namespace faultline::failures
