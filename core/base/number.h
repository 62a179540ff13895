#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace faultline {

/// The whole text as a finite number, in any locale.
std::optional<double> parseNumber(std::string_view text);
std::optional<std::int64_t> parseInteger(std::string_view text);

inline constexpr int asManyDecimalsAsNeeded = -1;

/// For people: "1,852.3".
std::string formatNumber(double value, int decimals);
/// For programs: the shortest text that reads back as the same number.
std::string exactNumber(double value);
/// The decimals that show `significant` digits of a value of this size.
int decimalsFor(double typical, int significant = 5);
double roundTo(double value, int decimals);

/// "16 GiB".
std::string formatBytes(std::uint64_t bytes);

} // namespace faultline
