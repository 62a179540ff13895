#include "core/features/correlation/steps.h"
#include "core/stats/counts.h"

namespace faultline::correlation {
namespace {

using namespace std::chrono_literals;

struct Usage {
    std::size_t attempts = 0;
    double nodeSeconds = 0;
    std::vector<std::uint32_t> eventIds;
};

/// The node-seconds of each job in scope. A failure just after a job counts as the job's, so each job gets
/// five minutes more, or the owners of short jobs would all be suspects.
std::vector<double> nodeSecondsOfJobs(const failures::Reliability& reliability) {
    std::vector<double> seconds(reliability.snapshot().records().jobs.size());
    for (const auto node : reliability.population) {
        reliability.outages->activity->jobs.during(
            node, *reliability.span, [&](const failures::JobIndex::Allocation& allocation) {
                seconds[allocation.job] += secondsOf(allocation.period.overlap(*reliability.span) + 5min);
            });
    }
    return seconds;
}

void addSuspects(const Correlation& correlation, Suspect::Kind kind, std::span<const double> nodeSeconds,
                 std::vector<Suspect>& suspects) {
    const auto& reliability = *correlation.reliability;
    const auto& jobs = correlation.snapshot().records().jobs;
    const auto nameOf = [&](std::size_t job) -> std::string_view {
        return kind == Suspect::Kind::user ? jobs[job].user : jobs[job].id;
    };
    std::unordered_map<std::string_view, Usage> usages;
    double whole = 0;
    for (std::size_t job = 0; job < jobs.size(); ++job) {
        if (nodeSeconds[job] > 0) {
            auto& usage = usages[nameOf(job)];
            ++usage.attempts;
            usage.nodeSeconds += nodeSeconds[job];
            whole += nodeSeconds[job];
        }
    }
    const auto eventIds = eventIdsOf(correlation);
    for (std::size_t at = 0; at < eventIds.size(); ++at) {
        if (const auto& outage = reliability.outage(reliability.failures[at]);
            outage.kind != OutageClass::external) {
            correlation.outages().activity->jobs.during(
                outage.node, {outage.start - 1min, outage.start},
                [&](const failures::JobIndex::Allocation& allocation) {
                    usages[nameOf(allocation.job)].eventIds.push_back(eventIds[at]);
                });
        }
    }

    std::size_t total = 0;
    std::size_t tests = 0;
    std::vector<Suspect> tested;
    for (const auto& [name, usage] : usages) {
        const auto count = distinctCount(usage.eventIds);
        total += count;
        tests += usage.attempts > 0 ? 1 : 0;
        if (!name.empty() && usage.attempts > 0 && count > 1) {
            tested.push_back({kind, std::string(name), count, usage.nodeSeconds / whole});
        }
    }
    std::vector<double> p;
    for (auto& suspect : tested) {
        p.push_back(stats::binomialTail(suspect.failures, total, suspect.expected));
        suspect.expected *= static_cast<double>(total);
    }
    const auto q = stats::falseDiscoveryRates(p, tests);
    for (std::size_t at = 0; at < tested.size(); ++at) {
        tested[at].q = q[at];
        if (q[at] < reliability.offenderLevel) {
            suspects.push_back(std::move(tested[at]));
        }
    }
}

} // namespace

std::vector<Suspect> findSuspects(const Correlation& correlation) {
    const auto nodeSeconds = nodeSecondsOfJobs(*correlation.reliability);
    std::vector<Suspect> suspects;
    addSuspects(correlation, Suspect::Kind::user, nodeSeconds, suspects);
    addSuspects(correlation, Suspect::Kind::job, nodeSeconds, suspects);
    std::ranges::sort(suspects, {},
                      [](const Suspect& suspect) { return std::tie(suspect.q, suspect.kind, suspect.name); });
    return suspects;
}

} // namespace faultline::correlation
