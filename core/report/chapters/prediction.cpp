#include "core/features/prediction/present/describe.h"
#include "core/features/prediction/present/figures.h"
#include "core/workbench/prediction_answers.h"
#include "core/report/chapters.h"

namespace faultline::report {
namespace {

/// Null for a case without logs.
prediction::Foreseen forecastOf(Inquiry& inquiry, const Question& question) {
    Progress unwatched;
    return inquiry.hasLogs() ? inquiry.prediction().forecast(inquiry.outages(question), question, unwatched)
                             : nullptr;
}

Chapter predictionChapter(Inquiry& inquiry, const Question& question) {
    constexpr std::size_t mostAlarmsListed = 200;
    const auto forecast = forecastOf(inquiry, question);
    if (!forecast) {
        return {};
    }
    Chapter chapter{.sections = prediction::describe(forecast, mostAlarmsListed)};
    if (chapter.sections.size() > 1) {
        chapter.findings.push_back(prediction::headline(*forecast));
        auto tradeoffs = prediction::tradeoffs(*forecast, *inquiry.prediction().curves(forecast, question));
        tradeoffs.title = "Lead against false alarms";
        addFigures(chapter.sections.front(), {prediction::timeline(forecast), std::move(tradeoffs)});
        addFigures(chapter.sections.back(), {prediction::topicsOverTime(forecast->trial)});
    }
    return chapter;
}

Value::Record predictionData(Inquiry& inquiry, const Question& question) {
    const auto forecast = forecastOf(inquiry, question);
    return {{"prediction",
             forecast ? prediction::toValue(forecast, *inquiry.prediction().curves(forecast, question))
                      : Value()}};
}

} // namespace

const Part predictionPart{"prediction", "Prediction", page::prediction, predictionChapter, predictionData};

} // namespace faultline::report
