#pragma once

#include <filesystem>
#include <string_view>

namespace faultline::catalog {

/// A text file of resources/, as it was built in.
std::string_view resource(std::string_view name);

/// Where the user's own files of the same names live. It need not exist.
std::filesystem::path userFolder();

} // namespace faultline::catalog
