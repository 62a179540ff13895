#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::demo {

inline constexpr std::string_view title = "Simulated GB300 cluster";
inline constexpr std::string_view sku = "gb300";
inline constexpr std::uint64_t defaultSeed = 7;

/// The results of the first round of a bisection of these nodes lie in this folder.
inline constexpr std::string_view bisectionFolder = "bisection";
std::vector<std::string> bisectedNodes();

/// Writes the simulated cluster's raw files, as its tools would have. Each is marked as simulated. The seed
/// changes the noise, but not the planted faults.
void write(const std::filesystem::path& folder, std::uint64_t seed = defaultSeed);

} // namespace faultline::demo
