#pragma once

#include "core/features/prediction/model.h"

// A model as a JSON document, for a file or a case.
namespace faultline::prediction {

/// A release reads every version up to its own. Keys may be added without a new one.
inline constexpr int modelVersion = 1;

Value toDocument(const Model& model);
/// Throws for anything but a whole model, with the key at fault and without the file's name.
Model modelFrom(const Value& document);

} // namespace faultline::prediction
