#include "core/features/postmortem/postmortems.h"

#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

namespace faultline::postmortem {

std::vector<std::size_t> Postmortems::within(const Scope& scope) const {
    const ScopeFilter filter(scope, snapshot());
    const auto isIn = [&](const Attempt& attempt) {
        const auto& period = attempt.period;
        return (!period || (period->end >= scope.since.value_or(period->end) &&
                            period->start <= scope.until.value_or(period->start))) &&
               (filter.hasEveryNode() ||
                std::ranges::any_of(attempt.nodes, [&](NodeId node) { return filter.has(node); }));
    };
    return indexesWhere(all.size(),
                        [&](std::size_t at) { return std::ranges::any_of(all[at].job->attempts, isIn); });
}

Postmortems examine(const JobOutputsPtr& outputs, const findings::SignsPtr& signs,
                    const failures::OutagesPtr& outages, const telemetry::ReadingsPtr& readings,
                    const fabric::JudgementPtr& fabric) {
    Postmortems found{outputs, mapped(outputs->all, [](const JobOutput& job) { return Postmortem{&job}; })};
    std::ranges::stable_sort(found.all, naturalLess,
                             [](const Postmortem& each) -> std::string_view { return each.job->id; });
    const auto outagesByNode =
        outages ? failures::outagesOfEachNode(*outages) : std::vector<std::vector<failures::OutageAt>>();
    parallelFor(found.all.size(), [&](std::size_t at) {
        const auto& job = *found.all[at].job;
        for (const auto& attempt : job.attempts) {
            auto& diagnosis = found.all[at].diagnoses.emplace_back(diagnose(job, attempt, *fabric->fabric));
            if (signs) {
                joinLogs(diagnosis, job, attempt, *signs);
            }
            if (outages) {
                joinOutages(diagnosis, attempt, *outages, outagesByNode);
            }
            joinFabric(diagnosis, *fabric);
            if (readings) {
                joinTelemetry(diagnosis, attempt, *readings);
            }
        }
    });
    addUpRecurrences(found);
    return found;
}

} // namespace faultline::postmortem
