#include "core/base/number.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>

namespace faultline {

std::optional<double> parseNumber(std::string_view text) {
    if (text.starts_with('+')) {
        text.remove_prefix(1);
    }
    double value = 0;
    const char* const end = std::to_address(text.end());
    const auto result = fast_float::from_chars(std::to_address(text.begin()), end, value);
    if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    std::int64_t value = 0;
    const char* const end = std::to_address(text.end());
    const auto result = std::from_chars(std::to_address(text.begin()), end, value);
    if (result.ec != std::errc() || result.ptr != end) {
        return std::nullopt;
    }
    return value;
}

std::string formatNumber(double value, int decimals) {
    if (decimals == asManyDecimalsAsNeeded) {
        return exactNumber(value);
    }
    if (std::abs(value) >= 1e15) {
        return fmt::format("{:.4g}", value);
    }
    std::string text = fmt::format("{:.{}f}", std::abs(value), decimals);
    for (auto at = std::min(text.find('.'), text.size()); at > 3; at -= 3) {
        text.insert(at - 3, 1, ',');
    }
    const bool showsAsZero = text.find_first_of("123456789") == std::string::npos;
    return value < 0 && !showsAsZero ? "-" + text : text;
}

std::string exactNumber(double value) {
    return fmt::format("{}", value == 0 ? 0.0 : value);
}

int decimalsFor(double typical, int significant) {
    if (typical == 0 || !std::isfinite(typical)) {
        return 2;
    }
    const int leading = static_cast<int>(std::floor(std::log10(std::abs(typical)))) + 1;
    return std::clamp(significant - leading, 0, 15);
}

double roundTo(double value, int decimals) {
    return parseNumber(fmt::format("{:.{}f}", value, decimals)).value_or(value);
}

std::string formatBytes(std::uint64_t bytes) {
    static constexpr std::array units = {"B", "KiB", "MiB", "GiB", "TiB"};
    auto size = static_cast<double>(bytes);
    std::size_t unit = 0;
    // 1023.99 MiB is a size rounded to a rank count, and should read as 1 GiB.
    for (; size >= 1020 && unit + 1 < units.size(); ++unit) {
        size /= 1024;
    }
    return fmt::format("{} {}", roundTo(size, 1), units.at(unit));
}

} // namespace faultline
