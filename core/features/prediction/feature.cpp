#include "core/features/prediction/feature.h"

#include "core/features/failures/feature.h"
#include "core/features/prediction/present/describe.h"
#include "core/features/prediction/present/figures.h"
#include "core/features/prediction/settings.h"

namespace faultline::prediction {
namespace {

/// Null for a case without logs.
ForecastPtr forecastOf(const Request& request) {
    return request.snapshot->records().logs.empty() ? nullptr : forecastFor(request);
}

Chapter::Content predictionChapter(const Request& request) {
    constexpr std::size_t mostAlarmsListed = 200;
    const auto forecast = forecastOf(request);
    if (!forecast) {
        return {};
    }
    Chapter::Content chapter{.sections = describe(forecast, mostAlarmsListed)};
    if (chapter.sections.size() > 1) {
        chapter.findings.push_back(headline(*forecast));
        auto curves = tradeoffs(*forecast, *curvesFor(request, forecast));
        curves.title = "Lead against false alarms";
        addFigures(chapter.sections.front(), {timeline(forecast), std::move(curves)});
        addFigures(chapter.sections.back(), {topicsOverTime(forecast->trial)});
    }
    return chapter;
}

Value::Record predictionData(const Request& request) {
    const auto forecast = forecastOf(request);
    return {{"prediction", forecast ? toValue(forecast, *curvesFor(request, forecast)) : Value()}};
}

constexpr std::array chapters = {
    Chapter{"prediction", "Prediction", page::prediction, predictionChapter, predictionData}};

} // namespace

ForecastPtr forecastFor(const Request& request) {
    const auto outages = failures::outagesFor(request);
    const auto trial = request.cached<runTrial>(outages->activity->log, trialSettings(request.settings));
    return request.cached<forecast>(trial, outages, request.scope,
                                    request.settings.startingWith("prediction."));
}

ForecastPtr forecastFor(const Request& request, Model model) {
    auto settings = model.settings;
    settings.merge(request.settings);
    auto outages = failures::outagesFor(request);
    auto trial = std::make_shared<const Trial>(tryModel(outages->activity->log, std::move(model), settings));
    return std::make_shared<const Forecast>(
        forecast(std::move(trial), std::move(outages), request.scope, settings));
}

std::shared_ptr<const Curves> curvesFor(const Request& request, const ForecastPtr& forecast) {
    return request.cache->get<traceCurves>(
        {}, std::tuple(forecast->trial, forecast->outages, request.scope, forecast->tuning.off), [&] {
            auto settings = forecast->trial->latest.model.settings;
            settings.merge(request.settings);
            return traceCurves(*forecast->trial, forecast->outages, request.scope, settings);
        });
}

constinit const Feature feature{.settings = setting::ofPrediction, .chapters = chapters};

} // namespace faultline::prediction
