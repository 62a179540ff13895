// Finds outages from jobs that ended in NODE_FAIL, which also confirm that a silence is an outage.
#include "core/features/failures/detect_steps.h"
#include "core/features/failures/signs_of_life.h"
#include "core/features/failures/survey_steps.h"

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

/// The node's pause at `time`, if it could be an outage and is not in a collection gap; else null.
const Pause* silenceAt(const Outages& outages, NodeId node, Time time) {
    const auto* pause = outages.activity->pauseAt(node, time);
    return pause != nullptr && couldBeOutage(*outages.activity, *pause) && !holds(outages.gaps, time)
               ? pause
               : nullptr;
}

/// The one node of a lost job that stopped logging. The job's record does not say which node failed.
std::optional<NodeId> onlySilentNodeOf(const Outages& outages, const Job& job) {
    const auto& activity = *outages.activity;
    std::optional<NodeId> silent;
    for (const auto node : job.nodes) {
        const auto& cadence = activity.cadence(node);
        if (!cadence.isCovered(*job.end)) {
            return std::nullopt;
        }
        const bool isSilent =
            cadence.heartbeatPeriod
                ? silenceAt(outages, node, *job.end) != nullptr
                : nextSignOfLife(activity, node, *job.end - 1min).value_or(Time::max()) > *job.end + 10min;
        if (isSilent && std::exchange(silent, node)) {
            return std::nullopt;
        }
    }
    return silent;
}

void addLostJob(Outages& outages, OutagesByNode& known, NodeId node, JobAt job) {
    const auto& activity = *outages.activity;
    const auto& cadence = activity.cadence(node);
    const auto lost = *activity.snapshot->records().jobs[job].end;
    if (!cadence.heartbeatPeriod || !cadence.isCovered(lost)) {
        auto& outage = known.add(node, lost, nextSignOfLife(activity, node, lost));
        outage.job = job;
        // Without a log, a node that gets no more jobs may only be idle.
        outage.wentDown = cadence.isCovered(lost);
    } else if (const auto* pause = silenceAt(outages, node, lost)) {
        auto& outage = known.add(outageIn(activity, *pause));
        outage.job = job;
        outage.wentDown = true;
    }
}

} // namespace

void addLostJobs(Outages& outages, OutagesByNode& known) {
    const auto& jobs = outages.snapshot().records().jobs;
    for (JobAt at = 0; at < jobs.size(); ++at) {
        const auto& job = jobs[at];
        if (job.nodes.empty() || !job.end || job.state != "NODE_FAIL") {
            continue;
        }
        const auto outageOf = [&](NodeId node) { return known.find(node, {*job.end, *job.end}, nullptr); };
        if (job.nodes.size() > 1) {
            const auto node =
                std::ranges::any_of(job.nodes, outageOf) ? std::nullopt : onlySilentNodeOf(outages, job);
            if (node) {
                addLostJob(outages, known, *node, at);
            }
        } else if (auto* outage = outageOf(job.nodes[0])) {
            outage->job = outage->job.value_or(at);
            outage->wentDown = outage->wentDown || outage->pause != nullptr;
        } else {
            addLostJob(outages, known, job.nodes[0], at);
        }
    }
}

} // namespace faultline::failures
