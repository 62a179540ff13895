#pragma once

#include "core/features/feature.h"
#include "core/features/prediction/forecast.h"

namespace faultline::prediction {

extern const Feature feature;

/// Training is kept while the logs and its own settings stay the same, so a slider or a brush only scores
/// again.
ForecastPtr forecastFor(const Request& request);
/// Of a model that was trained before, on all of the case's logs. The request's settings go over the model's.
ForecastPtr forecastFor(const Request& request, Model model);
std::shared_ptr<const Curves> curvesFor(const Request& request, const ForecastPtr& forecast);

} // namespace faultline::prediction
