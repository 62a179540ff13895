#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace faultline::catalog {

/// The text of a file of resources/, as it was built into the program.
std::string_view resource(std::string_view name);
/// The names of the files in a folder of resources/, such as "own-output/".
std::vector<std::string_view> resourcesIn(std::string_view folder);

/// The folder of the user's own versions of those files. It need not exist.
std::filesystem::path userFolder();

/// The text of a file that need not exist. Empty if it does not.
std::string textIfAny(const std::filesystem::path& file);

} // namespace faultline::catalog
