#include "core/features/correlation/present/describe.h"
#include "core/features/correlation/present/figures.h"
#include "core/features/failures/present/describe.h"
#include "core/report/chapters.h"

namespace faultline::report {
namespace {

Chapter failuresChapter(Workbench& workbench, const Request& request) {
    constexpr std::size_t mostFailuresListed = 200;
    const auto found = workbench.correlation(request);
    auto sections = failures::describe(found->reliability, mostFailuresListed);
    if (!sections.empty() && !found->reliability->shown.empty()) {
        addFigures(sections[0], {failures::timeline(found->reliability, {}, true),
                                 failures::room(found->reliability), correlation::weekGrid(found, {})});
    }
    if (Progress unwatched; found->failureCount() > 0) {
        sections.push_back(
            correlation::describe(*workbench.significance(request, unwatched), mostFailuresListed));
        addFigures(sections.back(),
                   {correlation::betweenFailures(found, {}), correlation::pairGrid(found, {})});
    }
    return {.sections = std::move(sections),
            .tables = {failures::outageTable(found->reliability), correlation::incidentTable(found),
                       correlation::hotspotTable(found)}};
}

Value::Record failuresData(Workbench& workbench, const Request& request) {
    Progress unwatched;
    return {{"failures", failures::toValue(workbench.reliability(request))},
            {"correlation", correlation::toValue(*workbench.significance(request, unwatched))}};
}

} // namespace

const Part failuresPart{"failures", "Failures and their correlation", page::failures, failuresChapter,
                        failuresData};

} // namespace faultline::report
