#pragma once

#include "core/cluster/source.h"

#include <filesystem>

namespace faultline::catalog {

/// The log formats in a TOML file. Errors name the file and the format.
std::vector<LogPattern> readLogPatterns(const std::filesystem::path& file);

/// Those in the user's folder.
std::vector<LogPattern> userLogPatterns();

} // namespace faultline::catalog
