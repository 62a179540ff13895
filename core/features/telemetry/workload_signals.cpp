#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/periods.h"
#include "core/features/telemetry/frame_steps.h"
#include "core/stats/pearson.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace faultline::telemetry {
namespace {

using JobShares = std::span<const JobShare>;

std::optional<Period> spanOfJobs(const std::vector<Job>& jobs) {
    std::optional<Period> span;
    for (const auto& job : jobs) {
        if (job.start) {
            widen(span, {*job.start, std::max(*job.start, job.end.value_or(*job.start))});
        }
    }
    return span;
}

bool namesNoNodes(const std::vector<Job>& jobs) {
    return std::ranges::all_of(jobs, [](const Job& job) { return job.nodes.empty(); });
}

/// A series of 0 where the records cover a bin, and a gap elsewhere.
Binned idleBins(const Period& covered, const Bins& bins) {
    Binned values(bins.count, stats::gap);
    // Jobs that end at midnight say nothing of the next day.
    const auto within = bins.clip({covered.start, std::max(covered.start, covered.end - Duration(1))});
    if (within.start <= within.end) {
        std::fill_n(&values[bins.of(within.start)], bins.of(within.end) - bins.of(within.start) + 1, 0.0);
    }
    return values;
}

/// Core hours by bin, with each job's spread over its run time. With a `queue`, only that queue's jobs.
Binned cpuTime(JobShares jobs, const Period& covered, const Bins& bins, const std::string* queue) {
    auto hours = idleBins(covered, bins);
    const auto within = bins.clip(covered);
    // Whole bins are added as a running sum of starts and ends, so a long job costs no more than a short one.
    std::vector<std::pair<double, int>> changes(bins.count + 1);
    const auto hoursOf = [](Duration length) { return secondsOf(length) / 3600; };
    for (const auto& each : jobs) {
        const auto from = std::max(each.period.start, within.start);
        const auto to = std::min({each.period.end, covered.end, bins.start(bins.count)});
        if (from >= to || (queue != nullptr && each.job->queue != *queue)) {
            continue;
        }
        const auto first = bins.of(from);
        const auto last = bins.of(to - Duration(1));
        const double cores = each.cores();
        hours[first] += cores * hoursOf(std::min(to, bins.start(first + 1)) - from);
        if (last > first) {
            hours[last] += cores * hoursOf(to - bins.start(last));
            changes[first + 1] = {changes[first + 1].first + cores, changes[first + 1].second + 1};
            changes[last] = {changes[last].first - cores, changes[last].second - 1};
        }
    }
    double cores = 0;
    int running = 0;
    for (std::size_t bin = 0; bin < bins.count; ++bin) {
        running += changes[bin].second;
        cores = running == 0 ? 0 : cores + changes[bin].first;
        hours[bin] += cores * hoursOf(bins.step);
    }
    return hours;
}

/// The sum of `measure` over the jobs that start in each bin.
Binned atStarts(JobShares jobs, const Period& covered, const Bins& bins, double (*measure)(const JobShare&)) {
    auto sums = idleBins(covered, bins);
    const auto within = bins.clip(covered);
    for (const auto& each : jobs) {
        if (within.has(each.period.start)) {
            sums[bins.of(each.period.start)] += measure(each);
        }
    }
    return sums;
}

double hoursWaited(const JobShare& each) {
    return std::max(0.0, secondsOf(each.period.start - each.job->submit.value_or(each.period.start))) / 3600;
}

/// The sample standard deviation of the queues' CPU time, over its mean.
Binned variationOfQueues(JobShares jobs, const Period& covered, const Bins& bins,
                         const std::vector<std::string>& queues) {
    Binned sums(bins.count);
    Binned squares(bins.count);
    for (const auto& queue : queues) {
        const auto hours = cpuTime(jobs, covered, bins, &queue);
        for (std::size_t bin = 0; bin < bins.count; ++bin) {
            sums[bin] += hours[bin];
            squares[bin] += hours[bin] * hours[bin];
        }
    }
    const auto count = static_cast<double>(queues.size());
    for (std::size_t bin = 0; bin < bins.count; ++bin) {
        const double mean = sums[bin] / count;
        sums[bin] = mean > 0
                        ? std::sqrt(std::max(0.0, squares[bin] - (sums[bin] * mean)) / (count - 1)) / mean
                        : stats::gap;
    }
    return sums;
}

/// The names of the queues, the busiest first.
std::vector<std::string> queuesOf(const std::vector<std::vector<JobShare>>& jobs) {
    std::map<std::string_view, double> load;
    for (const auto& own : jobs) {
        for (const auto& each : own) {
            load[each.job->queue] += each.cores() * secondsOf(each.period.length());
        }
    }
    load.erase("");
    auto queues = mapped(load, [](const auto& entry) { return std::string(entry.first); });
    std::ranges::stable_sort(queues, std::greater(), [&](const std::string& queue) { return load[queue]; });
    return queues;
}

} // namespace

std::vector<std::vector<JobShare>> jobsOf(const Frame& frame) {
    const auto& jobs = frame.snapshot().records().jobs;
    const auto span = spanOfJobs(jobs);
    const bool forEveryMember = frame.isWhole() || namesNoNodes(jobs);
    std::vector<std::vector<JobShare>> found(frame.members.size());
    std::map<std::uint32_t, double> held;
    for (const auto& job : jobs) {
        if (!job.start || (!job.end && !job.unfinished())) {
            continue;
        }
        const Period period{*job.start, std::max(*job.start, job.end.value_or(span->end))};
        if (!frame.selected(period)) {
            continue;
        }
        if (forEveryMember) {
            std::ranges::for_each(found, [&](auto& own) { own.push_back({&job, period}); });
            continue;
        }
        held.clear();
        for (const auto node : job.nodes) {
            std::ranges::for_each(frame.membersOfNode[indexOf(node)], [&](auto member) { ++held[member]; });
        }
        for (const auto& [member, nodes] : held) {
            found[member].push_back({&job, period, nodes / static_cast<double>(job.nodes.size())});
        }
    }
    return found;
}

void addWorkload(Frame& frame) {
    constexpr std::size_t mostQueues = 8;
    constexpr std::size_t mostCopies = 5'000'000;
    const auto& all = frame.snapshot().records().jobs;
    const auto span = spanOfJobs(all);
    const auto covered = span ? frame.selected(*span) : std::nullopt;
    const bool borrowed = !frame.isWhole() && namesNoNodes(all);
    if (!covered || (borrowed && all.size() * frame.members.size() > mostCopies)) {
        return;
    }
    const auto jobs = std::make_shared<const std::vector<std::vector<JobShare>>>(jobsOf(frame));
    if (std::ranges::all_of(*jobs, &std::vector<JobShare>::empty)) {
        return;
    }
    const auto add = [&](std::string_view name, const char* unit, Signal::Family family,
                         const auto& measure) {
        Signal signal{std::string(name), unit, family, *covered};
        signal.has = mapped(*jobs, [](const auto& own) { return !own.empty(); });
        signal.binned = [jobs, measure, period = *covered](std::size_t member, const Bins& bins) {
            return measure((*jobs)[member], period, bins);
        };
        frame.metrics.push_back(std::move(signal));
    };
    using enum Signal::Family;
    add(cpuTimeSignal, "core h", workload, [](JobShares own, const Period& period, const Bins& bins) {
        return cpuTime(own, period, bins, nullptr);
    });
    add("jobs.cores", "started", workload, [](JobShares own, const Period& period, const Bins& bins) {
        return atStarts(own, period, bins, [](const JobShare& each) { return each.cores(); });
    });
    if (std::ranges::any_of(all, [](const Job& job) { return job.submit && job.start; })) {
        add("jobs.queue_time", "h", workload, [](JobShares own, const Period& period, const Bins& bins) {
            return atStarts(own, period, bins, hoursWaited);
        });
    }
    if (const auto queues = queuesOf(*jobs); queues.size() > 1) {
        for (const auto& name : firstOf(queues, mostQueues)) {
            add(fmt::format("{}.{}", cpuTimeSignal, name), "core h", queue,
                [name](JobShares own, const Period& period, const Bins& bins) {
                    return cpuTime(own, period, bins, &name);
                });
        }
        add(queueVariationSignal, "", workload,
            [queues](JobShares own, const Period& period, const Bins& bins) {
                return variationOfQueues(own, period, bins, queues);
            });
    }
    if (borrowed) {
        frame.remarks.push_back(
            {Tone::notice, "The jobs name no nodes, so the workload is the whole system's."});
    }
    if (const auto count =
            std::ranges::count_if(all, [](const Job& job) { return job.start && !job.cpus; })) {
        frame.remarks.push_back({Tone::notice, fmt::format("For {} without NCPUS, a node counts as one core.",
                                                           counted(static_cast<std::size_t>(count), "job"))});
    }
}

} // namespace faultline::telemetry
