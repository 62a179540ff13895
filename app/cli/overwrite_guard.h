#pragma once

#include <filesystem>
#include <span>
#include <string>

// An output never replaces an input, whether or not that could be read. It may replace an empty file, and
// what Faultline itself wrote.
namespace faultline::cli {

/// Throws if `output` is one of `inputs` under any name, lies in one, or is a source of one that is a case.
/// "-" is standard input.
void refuseToOverwrite(const std::filesystem::path& output, std::span<const std::string> inputs);

/// Neither need exist yet.
bool isSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

} // namespace faultline::cli
