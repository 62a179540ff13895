#pragma once

#include "core/features/prediction/alarm_classifier.h"
#include "core/features/prediction/past.h"

namespace faultline::prediction {

/// A template may join messages that differ in one word, such as "fan stalled" and "fan polled". This makes a
/// wording a phrase of its own if it precedes failures far more often than the rest of its template, or
/// together with another wording, as two steps would.
void separateWordings(Past& past, const AlarmClassifier& classifier);

} // namespace faultline::prediction
