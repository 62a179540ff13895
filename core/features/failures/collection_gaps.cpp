#include "core/base/ranges.h"
#include "core/features/failures/survey_steps.h"

namespace faultline::failures {
namespace {

/// The periods when 90% of the nodes with a heartbeat were overdue. The collector itself may still log.
std::vector<Period> quietTimes(const Activity& activity) {
    struct Step {
        Time time;
        int watched = 0;
        int silent = 0;
    };
    std::vector<Step> steps;
    for (const auto& cadence : activity.cadences) {
        for (const auto& stretch :
             cadence.heartbeatPeriod ? std::span(cadence.covered) : std::span<const Period>()) {
            steps.insert(steps.end(), {{stretch.start, 1, 0}, {stretch.end, -1, 0}});
        }
    }
    for (const auto& pause : activity.pauses) {
        if (const auto& cadence = activity.cadence(pause.node); cadence.heartbeatPeriod) {
            for (const auto& part : within(cadence.covered, pause.period)) {
                steps.insert(steps.end(), {{part.start, 0, 1}, {part.end, 0, -1}});
            }
        }
    }
    std::ranges::sort(steps, {}, &Step::time);
    std::vector<Period> quiet;
    Step now;
    for (std::size_t at = 0; at + 1 < steps.size(); ++at) {
        now = {steps[at].time, now.watched + steps[at].watched, now.silent + steps[at].silent};
        const auto until = steps[at + 1].time;
        if (until == now.time || now.silent * 10 < now.watched * 9) {
            continue;
        }
        if (!quiet.empty() && quiet.back().end == now.time) {
            quiet.back().end = until;
        } else {
            quiet.push_back({now.time, until});
        }
    }
    return quiet;
}

/// Whether nodes without a heartbeat logged in the gap: two or more, and over a tenth of all nodes.
bool othersLoggedOn(const Activity& activity, const CollectionGap& gap) {
    const auto margin = gap.period.length() / 10;
    std::size_t heard = 0;
    for (std::size_t node = 0; node < activity.cadences.size(); ++node) {
        const auto lines = activity.linesBefore(idAt<NodeId>(node), gap.period.end - margin,
                                                gap.period.length() - (2 * margin), 1);
        heard += !activity.cadences[node].heartbeatPeriod && !lines.empty() ? 1 : 0;
    }
    return heard > 1 && heard * 9 > gap.nodes;
}

std::optional<CollectionGap> gapIn(const Activity& activity, const Period& quiet) {
    const auto middle = quiet.start + (quiet.length() / 2);
    CollectionGap gap{quiet};
    std::size_t down = 0;
    std::size_t booted = 0;
    std::size_t heardAgain = 0;
    double linesASecond = 0;
    for (std::size_t node = 0; node < activity.cadences.size(); ++node) {
        const auto usual = activity.cadences[node].heartbeatPeriod;
        if (const auto* pause = usual ? activity.pauseAt(idAt<NodeId>(node), middle) : nullptr) {
            gap.period = {std::max(gap.period.start, pause->period.start),
                          std::min(gap.period.end, pause->period.end)};
            ++gap.nodes;
            down += pause->boot || pause->panic || pause->lastLines.shutdown ? 1 : 0;
            booted += pause->boot ? 1 : 0;
            heardAgain += pause->next ? 1 : 0;
            linesASecond += 1 / secondsOf(*usual);
        }
    }
    gap.missed = linesASecond * secondsOf(gap.period.length());
    // If every node that came back booted, this was an outage, however many others never came back.
    const bool allBooted = booted > 0 && booted == heardAgain;
    return down * 2 < gap.nodes && !allBooted && !othersLoggedOn(activity, gap) ? std::optional(gap)
                                                                                : std::nullopt;
}

} // namespace

std::vector<CollectionGap> findCollectionGaps(const Activity& activity) {
    return mappedIfPresent(quietTimes(activity), [&](const Period& quiet) { return gapIn(activity, quiet); });
}

} // namespace faultline::failures
