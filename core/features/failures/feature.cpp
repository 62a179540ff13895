#include "core/features/failures/feature.h"

#include "core/features/correlation/settings.h"
#include "core/features/failures/digest.h"
#include "core/features/failures/observe.h"
#include "core/features/failures/own_classes.h"
#include "core/features/failures/present/availability.h"
#include "core/features/failures/present/describe.h"
#include "core/features/failures/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::failures {
namespace {

findings::ObservedPtr observe(const Request& request, const findings::ContextPtr& context) {
    return request.cachedByScope<observeOutages>(context, reliabilityFor(request));
}

void addToTimeline(const Request& request, NodeId node, std::vector<Moment>& moments) {
    const auto outages = outagesFor(request);
    for (const auto& outage : outages->all) {
        if (outage.node == node) {
            const auto evidence = evidenceOf(*outages, outage);
            const auto cause = causeOf(*outages, outage);
            moments.push_back(
                {Moment::Lane::outages, outages->periodOf(outage), termOf(outage.kind).tone,
                 fmt::format("{}{}{}", classLabelOf(outage), ownClassOf(outage).empty() ? " outage" : "",
                             cause.empty() ? "" : ": ") +
                     cause,
                 evidence.empty() ? std::nullopt : std::optional(evidence[0])});
        }
    }
}

std::vector<Section> inspectOutages(const Request& request, const Inspected& inspected) {
    return inspect(reliabilityFor(request), inspected.subject);
}

std::vector<SummaryPart> summariseOutages(const Request& request) {
    return {availabilityPart(*reliabilityFor(request))};
}

constexpr std::array tables = {
    SqlTable{"failures",
             "node TEXT,start TEXT COLLATE moment,end TEXT COLLATE moment,duration_s REAL,class TEXT,reason "
             "TEXT,cause TEXT,is_failure INTEGER",
             [](const Request& request) { return outageTable(reliabilityFor(request)); }}};

} // namespace

bool areOutagesSlow(const Request& request) {
    constexpr std::size_t linesOfAMoment = 500'000;
    const auto log = logFor(request);
    return log->size() > linesOfAMoment && !request.cache->holds<activityOf>(std::tuple(log));
}

OutagesPtr outagesFor(const Request& request) {
    return request.cached<detect>(request.cached<activityOf>(logFor(request)),
                                  request.settings.startingWith("failures."));
}

ReliabilityPtr reliabilityFor(const Request& request) {
    return request.cachedByScope<measure>(
        outagesFor(request), request.scope,
        request.settings.only({&setting::fleetSize, &setting::hotspotLevel}));
}

constinit const Feature feature{.settings = setting::ofFailures,
                                .isSlow = areOutagesSlow,
                                .observe = observe,
                                .timeline = addToTimeline,
                                .inspect = inspectOutages,
                                .summary = summariseOutages,
                                .tables = tables,
                                .evidence = evidenceKinds};

} // namespace faultline::failures
