#include "core/features/blackholes/present/describe.h"
#include "core/features/health/present/describe.h"
#include "core/report/chapters.h"
#include "core/workbench/health_answers.h"

namespace faultline::report {
namespace {

Chapter healthChapter(Workbench& workbench, const Request& request) {
    constexpr std::size_t mostRows = 50;
    Chapter chapter;
    if (const auto holes = workbench.health().blackHoles(request); !holes->trials->all.empty()) {
        addFigures(chapter.sections.emplace_back(blackholes::describe(holes, request.scope)),
                   {blackholes::jobChart(holes, request.scope), blackholes::rateChart(holes, request.scope)});
        if (!holes->within(request.scope).empty()) {
            const auto replay = workbench.health().replay(request);
            addFigures(chapter.sections.emplace_back(blackholes::describe(replay, 0)),
                       {blackholes::tradeOff(replay)});
        }
    }
    std::ranges::move(health::describe(workbench.health().findings(request), request.scope, mostRows),
                      std::back_inserter(chapter.sections));
    chapter.tables = {blackholes::holeTable(workbench.health().blackHoles(request), request.scope),
                      health::findingTable(workbench.health().findings(request))};
    chapter.tables[1].title = "Health findings";
    return chapter;
}

Value::Record healthData(Workbench& workbench, const Request& request) {
    auto data = health::toValue(workbench.health().findings(request), request.scope);
    data.emplace_back("blackholes",
                      blackholes::toValue(workbench.health().blackHoles(request), request.scope));
    return {{"health", std::move(data)}};
}

} // namespace

const Part healthPart{"health", "Black holes and health", page::jobs, healthChapter, healthData};

} // namespace faultline::report
