#include "core/features/correlation/feature.h"

#include "core/base/ranges.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/correlation/present/figures.h"
#include "core/features/correlation/settings.h"
#include "core/features/failures/feature.h"
#include "core/features/failures/marked.h"
#include "core/features/failures/present/describe.h"

#include <algorithm>

namespace faultline::correlation {
namespace {

findings::Observed summarise(const CorrelationPtr& found) {
    constexpr std::size_t mostOfEach = 4;
    findings::Observed out;
    for (const auto& spot : firstOf(found->hotspots, mostOfEach)) {
        out.summaries.push_back({remarkOn(found->snapshot(), spot), page::failures, spot.subject});
    }
    for (const auto at : largestIncidents(*found, mostOfEach)) {
        // Two neighbours at one time are often chance.
        if (const auto& incident = found->incidents[at]; incident.nodes.size() > 2) {
            auto outages = incident.outages;
            std::ranges::sort(outages);
            out.summaries.push_back({{Tone::warning, remarkOn(*found, incident).text},
                                     page::failures,
                                     {},
                                     {},
                                     failures::scopeAround(found->outages(), outages)});
        }
    }
    for (auto& finding : failures::findingsOn(*found->reliability)) {
        finding.remark.tone = finding.remark.tone == Tone::unknown ? Tone::unknown : Tone::notice;
        out.summaries.push_back(std::move(finding));
    }
    return out;
}

findings::ObservedPtr observe(const Request& request, const findings::ContextPtr& /*context*/) {
    return request.cachedByScope<summarise>(correlationFor(request));
}

std::vector<Section> inspectShared(const Request& request, const Inspected& inspected) {
    return inspect(*correlationFor(request), inspected.subject);
}

Chapter::Content failuresChapter(const Request& request) {
    constexpr std::size_t mostFailuresListed = 200;
    const auto found = correlationFor(request);
    auto sections = failures::describe(found->reliability, mostFailuresListed);
    if (!sections.empty() && !found->reliability->shown.empty()) {
        addFigures(sections[0], {failures::timeline(found->reliability, {}, true),
                                 failures::room(found->reliability), weekGrid(found, {})});
    }
    if (found->failureCount() > 0) {
        sections.push_back(describe(*significanceFor(request), mostFailuresListed));
        addFigures(sections.back(), {betweenFailures(found, {}), pairGrid(found, {})});
    }
    return {.sections = std::move(sections),
            .tables = {failures::outageTable(found->reliability), incidentTable(found), hotspotTable(found)},
            .terms = {
                {"Failure", "An outage of a node that was not planned, and not one of the whole site."},
                {"Availability", "The share of the watched time in which the nodes were up."},
                {"MTBF", "The mean time between failures."},
                {"p", "How often chance alone would give so much. Under 0.05, it is unlikely to be chance."},
                {"q", "The same as p, corrected for the number of nodes or racks that were tried."}}};
}

Value::Record failuresData(const Request& request) {
    return {{"failures", failures::toValue(failures::reliabilityFor(request))},
            {"correlation", toValue(*significanceFor(request))}};
}

constexpr std::array chapters = {
    Chapter{"failures", "Failures and their correlation", page::failures, failuresChapter, failuresData}};

} // namespace

CorrelationPtr correlationFor(const Request& request) {
    return request.cachedByScope<correlate>(failures::reliabilityFor(request),
                                            request.settings.only({&setting::correlationWindow}));
}

SignificancePtr significanceFor(const Request& request) {
    return request.cached<judge>(correlationFor(request), request.settings.only({&setting::permutations}));
}

constinit const Feature feature{.settings = setting::ofCorrelation,
                                .isSlow = failures::areOutagesSlow,
                                .observe = observe,
                                .inspect = inspectShared,
                                .chapters = chapters};

} // namespace faultline::correlation
