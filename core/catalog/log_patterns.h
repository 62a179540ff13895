#pragma once

#include "core/cluster/source.h"

#include <filesystem>

namespace faultline::catalog {

/// The log formats in a TOML file. Errors name the file and the format.
std::vector<LogPattern> readLogPatterns(const std::filesystem::path& file);

/// The log formats in the user's log-formats.toml.
std::vector<LogPattern> userLogPatterns();

} // namespace faultline::catalog
