#include "core/features/jobs/job_list.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace faultline::jobs {
namespace {

bool touchesRange(const Job& job, const Scope& scope) {
    const auto first = job.start ? job.start : (job.submit ? job.submit : job.end);
    if (!first) {
        return true;
    }
    const auto last = job.end.value_or(job.unfinished() ? Time::max() : *first);
    return (!scope.since || last >= *scope.since) && (!scope.until || *first <= *scope.until);
}

Tone toneOfJobState(std::string_view state) {
    if (state == "NODE_FAIL" || state == "BOOT_FAIL") {
        return Tone::bad;
    }
    if (state == "FAILED" || state == "OUT_OF_MEMORY") {
        return Tone::warning;
    }
    return state == "COMPLETED" ? Tone::good : Tone::plain;
}

} // namespace

JobList select(std::shared_ptr<const Snapshot> snapshot, const Scope& scope) {
    const ScopeFilter filter(scope, *snapshot);
    JobList list{std::move(snapshot)};
    for (const auto& job : list.snapshot->records().jobs) {
        if (touchesRange(job, scope) &&
            (filter.hasEveryNode() ||
             std::ranges::any_of(job.nodes, [&](NodeId node) { return filter.has(node); }))) {
            list.jobs.push_back(&job);
        }
    }
    return list;
}

Table jobTable(const JobList& list) {
    const auto held = std::make_shared<const JobList>(list);
    const auto* snapshot = held->snapshot.get();
    Table table{"Jobs", list.jobs.size()};
    const auto add = [&](std::string key, std::string title, Audience audience,
                         std::function<Value(const Job&)> cell) {
        table.columns.push_back(
            {std::move(key), std::move(title),
             [held, cell = std::move(cell)](std::size_t row) { return cell(*held->jobs[row]); }, 0,
             audience});
    };
    using enum Audience;
    add("id", "Job", everyone, [](const Job& job) { return job.id; });
    add("name", "Name", programs, [](const Job& job) { return textOrNull(job.name); });
    add("short_name", "Name", people, [](const Job& job) { return shortened(job.name, 24); });
    add("user", "User", everyone, [](const Job& job) { return textOrNull(job.user); });
    add("queue", "Queue", everyone, [](const Job& job) { return textOrNull(job.queue); });
    add("state", "State", everyone, [](const Job& job) { return textOrNull(job.state); });
    add("submit", "Submitted", programs, [](const Job& job) { return job.submit; });
    add("start", "Start", everyone, [](const Job& job) { return job.start; });
    add("end", "End", everyone, [](const Job& job) { return job.end; });
    add("cpus", "CPUs", everyone, [](const Job& job) { return job.cpus; });
    add("exit_code", "Exit code", everyone, [](const Job& job) { return job.exitCode; });
    add("signal", "Signal", programs, [](const Job& job) { return job.signal; });
    add("nodes", "Nodes", programs, [snapshot](const Job& job) {
        return mapped<Value>(job.nodes, [&](auto node) { return snapshot->host(node); });
    });
    add("some_nodes", "Nodes", people, [snapshot](const Job& job) { return snapshot->list(job.nodes, 3); });
    add("source", "Source", programs,
        [snapshot](const Job& job) { return snapshot->source(job.evidence.source).path; });
    add("line", "Line", programs, [](const Job& job) { return job.evidence.line; });
    return table;
}

std::vector<Section> describe(const JobList& list) {
    std::map<std::string_view, std::size_t> byState;
    for (const auto* job : list.jobs) {
        ++byState[job->state];
    }
    Tally tally;
    for (const auto& [state, count] : byState) {
        tally.counts.push_back({state.empty() ? "state unknown" : std::string(state),
                                formatNumber(static_cast<double>(count), 0), toneOfJobState(state)});
    }
    return {{counted(list.jobs.size(), "job"), {std::move(tally), jobTable(list)}}};
}

} // namespace faultline::jobs
