#include "core/features/failures/activity.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/features/failures/stray_dates.h"
#include "core/features/failures/survey_steps.h"

namespace faultline::failures {
namespace {

std::optional<Period> spanOfJobs(const Snapshot& snapshot) {
    std::vector<Time> times;
    for (const auto& job : snapshot.records().jobs) {
        if (job.start && !job.nodes.empty()) {
            // The end that a scheduler gives for a running job is its time limit, which has not yet come.
            times.insert(times.end(),
                         {*job.start, job.unfinished() ? *job.start : job.end.value_or(*job.start)});
        }
    }
    return spanWithoutStrays(times);
}

void findAllPauses(Activity& activity) {
    const auto& log = *activity.log;
    std::vector<std::vector<LogRow>> panics(activity.cadences.size());
    for (const auto row : log.knownRows()) {
        if (activity.marks(row, Signature::Marks::crash)) {
            const auto node = log.node(row);
            const bool placed = node != noNode && activity.cadence(node).rows.has(row);
            (placed ? panics[indexOf(node)] : activity.unplacedPanics).push_back(row);
        }
    }
    std::vector<std::vector<Pause>> ofNode(activity.cadences.size());
    parallelFor(ofNode.size(), [&](std::size_t node) {
        ofNode[node] = findPauses(activity, idAt<NodeId>(node));
        addPanics(activity, idAt<NodeId>(node), panics[node], ofNode[node]);
        markLostHeartbeats(activity, ofNode[node]);
    });
    for (auto& pauses : ofNode) {
        append(activity.pauses, std::move(pauses));
    }
}

} // namespace

const Pause* Activity::pauseAt(NodeId node, Time time) const {
    const auto pause = std::ranges::lower_bound(pauses, std::pair(node, time), {}, [](const Pause& each) {
        return std::pair(each.node, each.period.end);
    });
    return pause != pauses.end() && pause->node == node && pause->period.has(time) ? &*pause : nullptr;
}

Activity fullActivityOf(std::shared_ptr<const Log> log) {
    Activity activity{.snapshot = log->snapshot, .log = std::move(log)};
    activity.jobs = JobIndex(*activity.snapshot, 1);
    activity.wideJobs = JobIndex(*activity.snapshot, 2);
    activity.roles.resize(activity.log->templates.size());
    activity.jobSpan = spanOfJobs(*activity.snapshot);
    activity.reports = findReports(activity);
    findCoverage(activity);
    findOtherSignsOfLife(activity);
    learnBoots(activity);
    findAllPauses(activity);
    learnLastLines(activity);
    readLastLines(activity);
    findMentions(activity);
    activity.collectionGaps = findCollectionGaps(activity);
    return activity;
}

Activity activityOf(std::shared_ptr<const Log> log) {
    auto activity = fullActivityOf(std::move(log));
    // From here on, few of the rows are asked for. To list all would add a third to the memory of a huge log.
    constexpr LogRow hugeLog = LogRow{1} << 24U;
    constexpr LogRow spacing = LogRow{1} << 15U;
    if (activity.log->size() >= hugeLog) {
        thinOutRows(activity, spacing);
        returnFreedMemory();
    }
    return activity;
}

} // namespace faultline::failures
