#pragma once

#include "core/base/value.h"
#include "core/features/prediction/model.h"

// A model as a JSON document, for a file or a case.
namespace faultline::prediction {

/// The format's version. A release reads every version up to its own. Adding a key does not change it.
inline constexpr int modelVersion = 1;

Value toDocument(const Model& model);
/// Throws unless the document is a whole model. The error names the faulty key, but not the file.
Model modelFrom(const Value& document);

} // namespace faultline::prediction
