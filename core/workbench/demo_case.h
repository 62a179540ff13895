#pragma once

#include "core/workbench/workbench.h"

namespace faultline {

/// Writes the simulated cluster's files to a temporary folder, and imports them as any others.
std::vector<Source> importDemo(Workbench& workbench, Progress& progress);
Settings demoSettings();
std::string demoTitle();

} // namespace faultline
