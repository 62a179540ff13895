#include "core/features/blackholes/present/describe.h"
#include "core/features/health/present/describe.h"
#include "core/workbench/health_answers.h"
#include "core/report/chapters.h"

namespace faultline::report {
namespace {

Chapter healthChapter(Inquiry& inquiry, const Question& question) {
    constexpr std::size_t mostRows = 50;
    Chapter chapter;
    if (const auto holes = inquiry.health().blackHoles(question); !holes->trials->all.empty()) {
        addFigures(
            chapter.sections.emplace_back(blackholes::describe(holes, question.scope)),
            {blackholes::jobChart(holes, question.scope), blackholes::rateChart(holes, question.scope)});
        if (!holes->within(question.scope).empty()) {
            const auto replay = inquiry.health().replay(question);
            addFigures(chapter.sections.emplace_back(blackholes::describe(replay, 0)),
                       {blackholes::tradeOff(replay)});
        }
    }
    std::ranges::move(health::describe(inquiry.health().findings(question), question.scope, mostRows),
                      std::back_inserter(chapter.sections));
    chapter.tables = {blackholes::holeTable(inquiry.health().blackHoles(question), question.scope),
                      health::findingTable(inquiry.health().findings(question))};
    chapter.tables[1].title = "Health findings";
    return chapter;
}

Value::Record healthData(Inquiry& inquiry, const Question& question) {
    auto data = health::toValue(inquiry.health().findings(question), question.scope);
    data.emplace_back("blackholes",
                      blackholes::toValue(inquiry.health().blackHoles(question), question.scope));
    return {{"health", std::move(data)}};
}

} // namespace

const Part healthPart{"health", "Black holes and health", page::jobs, healthChapter, healthData};

} // namespace faultline::report
