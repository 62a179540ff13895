#pragma once

#include "core/features/prediction/forecast.h"
#include "core/workbench/workbench.h"

namespace faultline {

/// A workbench's answers on prediction. Training is kept for as long as the logs and its own settings stay
/// the same, so a slider or a brush only scores again.
class PredictionAnswers {
public:
    explicit PredictionAnswers(Workbench& workbench) : workbench_(&workbench) {}

    /// `outages` are those of the question.
    prediction::ForecastPtr forecast(const failures::OutagesPtr& outages, const Request& request,
                                     Progress& progress);
    /// Of a model that was trained before, on all of the case's logs. The question's settings go over its
    /// own.
    prediction::ForecastPtr forecast(prediction::Model model, const Request& request);
    std::shared_ptr<const prediction::Curves> curves(const prediction::ForecastPtr& forecast,
                                                     const Request& request);

    /// In place of the one that the case has.
    void keepModel(const prediction::Model& model);

private:
    Workbench* workbench_;
    Memo<std::pair<std::shared_ptr<const Log>, Settings>, prediction::TrialPtr> trial_;
    Memo<std::tuple<prediction::TrialPtr, failures::OutagesPtr, Scope, Settings>, prediction::ForecastPtr>
        forecast_;
    Memo<std::tuple<prediction::TrialPtr, failures::OutagesPtr, Scope, std::vector<std::string>>,
         std::shared_ptr<const prediction::Curves>>
        curves_;
};

/// From a model's file, or the one that a case keeps. An error names the file.
prediction::Model loadModel(const std::filesystem::path& path);
/// To a file of its own or, if `path` is a case, into that.
void saveModel(const std::filesystem::path& path, const prediction::Model& model);

} // namespace faultline
