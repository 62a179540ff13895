#include "core/features/failures/signs_of_life.h"

#include "core/base/ranges.h"
#include "core/features/failures/survey_steps.h"

namespace faultline::failures {
namespace {

std::optional<Time> earlierOf(std::optional<Time> a, std::optional<Time> b) {
    return a && b ? std::min(a, b) : (a ? a : b);
}

} // namespace

/// The scheduler goes on giving jobs to a dead node until it notices, and those do not complete.
std::optional<Time> nextJobAfter(const Activity& activity, NodeId node, Time down) {
    constexpr std::chrono::minutes unnoticed(6);
    for (const auto at : activity.jobs.startedAfter(node, down)) {
        const auto& job = activity.snapshot->records().jobs[at];
        if (job.state == "COMPLETED" || (job.state != "BOOT_FAIL" && job.start > down + unnoticed)) {
            return job.start;
        }
    }
    return std::nullopt;
}

void findOtherSignsOfLife(Activity& activity) {
    const auto add = [&](NodeId node, std::optional<Time> time) {
        if (time && node != noNode) {
            activity.otherSignsOfLife.emplace_back(node, *time);
        }
    };
    const auto& records = activity.snapshot->records();
    for (const auto& result : records.checks) {
        // Kubernetes also speaks of a node that is silent.
        const bool ranThere = result.tool == kubernetesTool
                                  ? result.outcome == CheckResult::Outcome::passed
                                  : result.outcome != CheckResult::Outcome::incomplete;
        add(result.node, ranThere ? result.time : std::nullopt);
    }
    for (const auto& series : records.measurements) {
        for (const auto& reading : series.readings) {
            add(reading.node, reading.value ? reading.time : std::nullopt);
        }
    }
    for (const auto& run : records.ncclRuns) {
        std::ranges::for_each(run.devices, [&](const auto& device) { add(device.node, run.time); });
    }
    for (const auto& report : activity.reports) {
        if (report.says != Report::Says::down) {
            add(report.node, activity.log->clockTime(report.row));
        }
    }
    auto& signs = activity.otherSignsOfLife;
    sortUnique(signs);
    signs.shrink_to_fit();
}

std::optional<Time> nextSignBesideLines(const Activity& activity, NodeId node, Time down) {
    const auto sign = std::ranges::upper_bound(activity.otherSignsOfLife, std::pair(node, down));
    return earlierOf(nextJobAfter(activity, node, down),
                     sign != activity.otherSignsOfLife.end() && sign->first == node
                         ? std::optional(sign->second)
                         : std::nullopt);
}

std::optional<Time> nextSignOfLife(const Activity& activity, NodeId node, Time down) {
    const auto line = activity.lineAfter(node, down);
    return earlierOf(nextSignBesideLines(activity, node, down),
                     line ? activity.log->time(*line) : std::nullopt);
}

} // namespace faultline::failures
