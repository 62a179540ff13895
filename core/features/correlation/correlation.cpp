#include "core/features/correlation/correlation.h"

#include "core/features/correlation/job_pairs.h"
#include "core/features/correlation/settings.h"
#include "core/features/correlation/steps.h"

#include <numeric>

namespace faultline::correlation {

std::size_t distinctCount(std::vector<std::uint32_t> values) {
    std::ranges::sort(values);
    return values.size() - std::ranges::unique(values).size();
}

std::vector<std::uint32_t> eventIdsOf(const Correlation& correlation) {
    std::vector<OutageAt> firstOfIncident(correlation.outages().all.size());
    std::iota(firstOfIncident.begin(), firstOfIncident.end(), 0);
    for (const auto& incident : correlation.incidents) {
        std::ranges::for_each(incident.outages,
                              [&](OutageAt at) { firstOfIncident[at] = incident.outages[0]; });
    }
    auto eventIds = correlation.reliability->failures;
    std::ranges::transform(eventIds, eventIds.begin(), [&](OutageAt at) { return firstOfIncident[at]; });
    return eventIds;
}

Correlation correlate(failures::ReliabilityPtr reliability, const Settings& settings) {
    Correlation result{std::move(reliability),
                       durationOfSeconds(settings.number(setting::correlationWindow) * 60)};
    auto all = temporalSample(result);
    result.temporal.observed = all.pairs();
    const ObservedTime observed(*result.reliability, all);
    if (!result.timesAreTooCoarse()) {
        result.temporal.expected = observed.expectedPairs(result.window);
    }

    const auto& topology = result.snapshot().topology();
    auto placed = spatialSample(result);
    std::vector<Grouping> levels;
    for (std::size_t level = 0; level < topology.levels().size(); ++level) {
        const auto& grouping = levels.emplace_back(topology, level, placed);
        result.spatial.push_back({grouping.pairs(placed, placed.nodeIndexes),
                                  grouping.chance(placed) * static_cast<double>(placed.pairs())});
    }

    if (!result.outages().activity->jobs.empty()) {
        result.logical = observedJobPairs(result, logicalSample(result));
    }
    result.incidents = findIncidents(result, observed);
    // Single-node jobs cluster in some racks, so failures known only from them would show false hotspots.
    if (!result.reliability->seenOnlyByJobs) {
        result.hotspots = findHotspots(result);
    }
    result.patterns = findPatterns(result, observed, std::move(all), std::move(placed), levels);
    return result;
}

} // namespace faultline::correlation
