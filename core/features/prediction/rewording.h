#pragma once

#include "core/features/prediction/alarm_classifier.h"
#include "core/features/prediction/past.h"

namespace faultline::prediction {

/// A template may join messages that differ in one word, such as "fan stalled" and "fan polled". This makes a
/// phrase of its own of each wording that comes before failures far more than the rest of its template does,
/// or that comes there together with another wording, as two steps would.
void separateWordings(Past& past, const AlarmClassifier& classifier);

} // namespace faultline::prediction
