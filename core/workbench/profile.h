#pragma once

#include "core/cluster/settings.h"

#include <filesystem>

// A profile is a TOML file of settings, to judge other cases by the same thresholds.
namespace faultline {

/// What the profile sets goes over `settings`. If it names a baseline, that is found now.
void applyProfile(const std::filesystem::path& path, Settings& settings);
void writeProfile(const std::filesystem::path& path, const Settings& settings);

} // namespace faultline
