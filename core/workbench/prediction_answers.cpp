#include "core/workbench/prediction_answers.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/features/prediction/model_file.h"

namespace faultline {
namespace {

constexpr std::string_view modelDocument = "prediction.model";

} // namespace

prediction::ForecastPtr PredictionAnswers::forecast(const failures::OutagesPtr& outages,
                                                    const Request& request, Progress& progress) {
    const auto& log = outages->activity->log;
    const auto settings = prediction::trialSettings(request.settings);
    const auto trial = trial_.get({log, settings}, [&] {
        return std::make_shared<const prediction::Trial>(prediction::runTrial(log, settings, progress));
    });
    return forecast_.get({trial, outages, request.scope, prediction::tuningSettings(request.settings)}, [&] {
        return std::make_shared<const prediction::Forecast>(
            prediction::forecast(trial, outages, request.scope, request.settings));
    });
}

prediction::ForecastPtr PredictionAnswers::forecast(prediction::Model model, const Request& request) {
    auto settings = model.settings;
    settings.merge(request.settings);
    auto outages = workbench_->outages(request);
    auto trial = std::make_shared<const prediction::Trial>(
        prediction::tryModel(outages->activity->log, std::move(model), settings));
    return std::make_shared<const prediction::Forecast>(
        prediction::forecast(std::move(trial), std::move(outages), request.scope, settings));
}

std::shared_ptr<const prediction::Curves> PredictionAnswers::curves(const prediction::ForecastPtr& forecast,
                                                                    const Request& request) {
    return curves_.get({forecast->trial, forecast->outages, request.scope, forecast->tuning.off}, [&] {
        auto settings = forecast->trial->latest.model.settings;
        settings.merge(request.settings);
        return std::make_shared<const prediction::Curves>(
            prediction::traceCurves(*forecast->trial, forecast->outages, request.scope, settings));
    });
}

void PredictionAnswers::keepModel(const prediction::Model& model) {
    workbench_->saveDocument(modelDocument, prediction::toDocument(model));
}

prediction::Model loadModel(const std::filesystem::path& path) {
    const bool isCase = Workbench::isCase(path);
    const auto kept = isCase ? Workbench(path, Workbench::Access::read).document(modelDocument) : Value();
    if (isCase && kept.isNull()) {
        fail("{0}: the case holds no model; `faultline predict {0} --save-model {0}` gives it one",
             path.string());
    }
    const auto text = isCase ? "" : readFile(path);
    try {
        return prediction::modelFrom(isCase ? kept : parseJson(text));
    } catch (const Error& error) {
        fail("{}: {}", path.string(), error.what());
    }
}

void saveModel(const std::filesystem::path& path, const prediction::Model& model) {
    if (Workbench::isCase(path)) {
        Workbench(path, Workbench::Access::write).prediction().keepModel(model);
    } else {
        writeFile(path, toJson(prediction::toDocument(model), JsonLayout::indented) + "\n");
    }
}

} // namespace faultline
