#include "core/features/prediction/present/describe.h"
#include "core/features/prediction/present/figures.h"
#include "core/report/chapters.h"
#include "core/workbench/prediction_answers.h"

namespace faultline::report {
namespace {

/// Null for a case without logs.
prediction::ForecastPtr forecastOf(Workbench& workbench, const Request& request) {
    Progress unwatched;
    return workbench.hasLogs()
               ? workbench.prediction().forecast(workbench.outages(request), request, unwatched)
               : nullptr;
}

Chapter predictionChapter(Workbench& workbench, const Request& request) {
    constexpr std::size_t mostAlarmsListed = 200;
    const auto forecast = forecastOf(workbench, request);
    if (!forecast) {
        return {};
    }
    Chapter chapter{.sections = prediction::describe(forecast, mostAlarmsListed)};
    if (chapter.sections.size() > 1) {
        chapter.findings.push_back(prediction::headline(*forecast));
        auto tradeoffs = prediction::tradeoffs(*forecast, *workbench.prediction().curves(forecast, request));
        tradeoffs.title = "Lead against false alarms";
        addFigures(chapter.sections.front(), {prediction::timeline(forecast), std::move(tradeoffs)});
        addFigures(chapter.sections.back(), {prediction::topicsOverTime(forecast->trial)});
    }
    return chapter;
}

Value::Record predictionData(Workbench& workbench, const Request& request) {
    const auto forecast = forecastOf(workbench, request);
    return {{"prediction",
             forecast ? prediction::toValue(forecast, *workbench.prediction().curves(forecast, request))
                      : Value()}};
}

} // namespace

const Part predictionPart{"prediction", "Prediction", page::prediction, predictionChapter, predictionData};

} // namespace faultline::report
