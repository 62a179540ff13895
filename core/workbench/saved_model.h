#pragma once

#include "core/features/prediction/model.h"
#include "core/workbench/workbench.h"

namespace faultline {

/// In place of the one that the case has.
void keepModel(Workbench& workbench, const prediction::Model& model);

/// From a model's file, or the one that a case keeps. An error names the file.
prediction::Model loadModel(const std::filesystem::path& path);
/// To a file of its own or, if `path` is a case, into that.
void saveModel(const std::filesystem::path& path, const prediction::Model& model);

} // namespace faultline
