#pragma once

#include <filesystem>
#include <string_view>

namespace faultline::catalog {

/// The text of a file of resources/, as it was built into the program.
std::string_view resource(std::string_view name);

/// The folder of the user's own versions of those files. It need not exist.
std::filesystem::path userFolder();

} // namespace faultline::catalog
