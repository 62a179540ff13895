#include "core/features/verdicts/gpu_counts.h"
#include "core/features/verdicts/observe/observe.h"
#include "core/logstore/templates/shape.h"

#include <algorithm>

namespace faultline::verdicts {
namespace {

std::vector<LogExtent> logExtentsOf(const Log& log, const Scope& period, std::size_t nodes) {
    std::vector<LogExtent> extents(nodes);
    const auto range = log.between(period.since, period.until);
    const auto add = [&](LogRow row, std::optional<Time> dayStart) {
        if (const auto node = log.node(row); node != noNode) {
            auto& extent = extents[indexOf(node)];
            const auto& kind = log.kind(row);
            const bool ofJob =
                kind.signature != nullptr && kind.signature->cause == Signature::Cause::application;
            ++extent.lines;
            extent.ofJobs += ofJob ? 1 : 0;
            extent.errors += !ofJob && kind.severity >= Severity::error ? 1 : 0;
            extent.days += extent.last < dayStart ? 1 : 0;
            extent.last = dayStart ? log.clockTime(row) : extent.last;
        }
    };
    const auto onClock = log.rowsOnClock().last;
    for (auto row = range.first; row < std::min(range.last, onClock); ++row) {
        add(row, std::chrono::floor<std::chrono::days>(log.clockTime(row)));
    }
    for (auto row = onClock; row < log.size(); ++row) {
        // A log's remark that it has no entries has no message, and shows nothing of its node.
        if (!templates::messageOf(log.shape(row)).empty()) {
            add(row, std::nullopt);
        }
    }
    return extents;
}

/// By NodeId, the time of its latest test, check or job.
std::vector<std::optional<Time>> lastRecordsOf(const Snapshot& snapshot, const ScopeFilter& times) {
    std::vector<std::optional<Time>> last(snapshot.nodeCount());
    const auto add = [&](NodeId node, std::optional<Time> time) {
        if (node != noNode && times.has(time)) {
            last[indexOf(node)] = std::max(last[indexOf(node)], time);
        }
    };
    const auto& records = snapshot.records();
    for (const auto& series : records.measurements) {
        std::ranges::for_each(series.readings, [&](const Reading& each) { add(each.node, each.time); });
    }
    for (const auto& run : records.ncclRuns) {
        std::ranges::for_each(run.devices, [&](const auto& each) { add(each.node, run.time); });
    }
    for (const auto& job : records.jobs) {
        std::ranges::for_each(job.nodes,
                              [&](NodeId node) { add(node, job.unfinished() ? job.start : job.end); });
    }
    std::ranges::for_each(records.checks, [&](const CheckResult& each) { add(each.node, each.time); });
    return last;
}

std::vector<Period> completedJobsOf(const blackholes::Trials& trials, const ScopeFilter& times, NodeId node) {
    std::vector<Period> jobs;
    for (const auto at : trials.on(node)) {
        if (const auto& trial = trials.all[at];
            !trial.died() && trial.job->state == "COMPLETED" && times.has(trial.period.end)) {
            jobs.push_back(trial.period);
        }
    }
    std::ranges::sort(jobs, {}, &Period::end);
    return jobs;
}

std::vector<JobCount> jobCountsOf(const ServiceRecord& service) {
    std::vector<JobCount> counts(service.snapshot().nodeCount());
    for (const auto& trial : service.inputs.holes->trials->all) {
        for (const auto node :
             service.times.has(trial.period.end) ? std::span(trial.job->nodes) : std::span<const NodeId>()) {
            ++counts[indexOf(node)].all;
            counts[indexOf(node)].lived += trial.died() ? 0 : 1;
        }
    }
    return counts;
}

findings::Population populationOf(const ServiceRecord& service) {
    const auto& snapshot = service.snapshot();
    const auto& log = *service.signs().log;
    const auto last = lastRecordsOf(snapshot, service.times);
    findings::Population population;
    // The outages' span is not stretched by a line with a stray date.
    if (const auto span = service.inputs.correlation->outages().span) {
        population.now = span->end;
    } else if (const auto logged = log.period()) {
        population.now = logged->end;
    }
    std::ranges::for_each(last, [&](const auto& time) { population.now = std::max(population.now, time); });
    if (const auto until = service.inputs.period.until) {
        population.now = std::min(population.now, until);
    }

    for (std::size_t node = 0; node < last.size(); ++node) {
        population.nodes.push_back(
            {service.signs().kinds.ofNode[node], service.logs[node].lines > 0,
             service.logs[node].lines > 0 ? std::max(last[node], service.logs[node].last) : population.now,
             std::max(last[node], service.logs[node].last)});
    }
    // A node that logs only when something happens is watched for as long as its file goes on. A BMC's log
    // has no line at all until something happens.
    for (const auto& file : snapshot.records().logs) {
        const auto hosts = std::ranges::count_if(file.hosts, [](NodeId node) { return node != noNode; });
        const auto& format = snapshot.source(file.source).format;
        const bool isOfBmc = format == "ipmi-sel" || format == "redfish";
        for (const auto node : file.hosts) {
            if (node != noNode && (hosts > 1 || isOfBmc)) {
                auto& own = population.nodes[indexOf(node)];
                own.watchedUntil =
                    std::max(own.watchedUntil, file.latest && !isOfBmc ? file.latest : population.now);
                own.lastHeard = isOfBmc ? population.now : own.lastHeard;
            }
        }
    }
    for (auto& node : population.nodes) {
        node.watchedUntil = std::min(node.watchedUntil, population.now);
    }
    population.completedJobs = [&service](NodeId node) {
        return indexOf(node) < service.logs.size()
                   ? completedJobsOf(*service.inputs.holes->trials, service.times, node)
                   : std::vector<Period>();
    };
    return population;
}

} // namespace

ServiceRecord::ServiceRecord(ServiceInputs given, std::span<const telemetry::StuckSensor> stuck)
    : inputs(std::move(given)), times(inputs.period, snapshot()), gpus(*signs().log, times),
      logs(logExtentsOf(*signs().log, inputs.period, snapshot().nodeCount())), jobs(jobCountsOf(*this)),
      expectedGpus(expectedGpusOf(signs())), excusedOutages(logs.size()), awaitsPass(logs.size()),
      population(populationOf(*this)) {
    for (const auto observe : {observeLogs, observeFloods, observeChecks, observeBlackHoles, observeOutages,
                               observeDrains, observeNodeStates, observeSensors, observeGpus}) {
        observe(*this, observed);
    }
    if (!stuck.empty()) {
        // It is the sensor that is bad, so nothing opens against its node.
        const auto node = stuck.size() == 1 ? stuck[0].node : std::nullopt;
        observed.findings.push_back(
            {{Tone::notice, telemetry::sentenceOf(stuck)}, page::telemetry, node ? Ref(*node) : Ref()});
    }
    for (const auto& each : observed.observations) {
        if (each.effect == findings::Effect::opens &&
            each.fault->faultClass != catalog::FaultClass::warning) {
            awaitsPass[indexOf(each.subject.node)] = true;
        }
    }
    for (const auto& outage : inputs.correlation->outages().all) {
        excusedOutages[indexOf(outage.node)] += isExcused(outage) && times.has(outage.start) ? 1 : 0;
    }
}

} // namespace faultline::verdicts
