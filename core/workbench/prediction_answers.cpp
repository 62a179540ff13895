#include "core/workbench/prediction_answers.h"

#include "core/features/prediction/model_file.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"

namespace faultline {
namespace {

constexpr std::string_view modelDocument = "prediction.model";

} // namespace

prediction::Foreseen PredictionAnswers::forecast(const failures::Detected& outages, const Question& question,
                                                 Progress& progress) {
    const auto& log = outages->activity->log;
    const auto settings = prediction::trialSettings(question.settings);
    const auto trial = trial_.get({log, settings}, [&] {
        return std::make_shared<const prediction::Trial>(prediction::runTrial(log, settings, progress));
    });
    return forecast_.get({trial, outages, question.scope, prediction::tuningSettings(question.settings)},
                         [&] {
                             return std::make_shared<const prediction::Forecast>(
                                 prediction::forecast(trial, outages, question.scope, question.settings));
                         });
}

prediction::Foreseen PredictionAnswers::forecast(prediction::Model model, const Question& question) {
    auto settings = model.settings;
    settings.merge(question.settings);
    auto outages = inquiry_->outages(question);
    auto trial = std::make_shared<const prediction::Trial>(
        prediction::tryModel(outages->activity->log, std::move(model), settings));
    return std::make_shared<const prediction::Forecast>(
        prediction::forecast(std::move(trial), std::move(outages), question.scope, settings));
}

std::shared_ptr<const prediction::Curves> PredictionAnswers::curves(const prediction::Foreseen& forecast,
                                                                    const Question& question) {
    return curves_.get({forecast->trial, forecast->outages, question.scope, forecast->tuning.off}, [&] {
        auto settings = forecast->trial->latest.model.settings;
        settings.merge(question.settings);
        return std::make_shared<const prediction::Curves>(
            prediction::traceCurves(*forecast->trial, forecast->outages, question.scope, settings));
    });
}

void PredictionAnswers::keepModel(const prediction::Model& model) {
    inquiry_->saveDocument(modelDocument, prediction::toDocument(model));
}

prediction::Model loadModel(const std::filesystem::path& path) {
    const bool isCase = Inquiry::isCase(path);
    const auto kept = isCase ? Inquiry(path, Inquiry::Access::read).document(modelDocument) : Value();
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
    if (Inquiry::isCase(path)) {
        Inquiry(path, Inquiry::Access::write).prediction().keepModel(model);
    } else {
        writeFile(path, toJson(prediction::toDocument(model), JsonLayout::indented) + "\n");
    }
}

} // namespace faultline
