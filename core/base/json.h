#pragma once

#include "core/base/value.h"

#include <string>
#include <string_view>

namespace faultline {

inline constexpr std::size_t maxJsonDepth = 128;

/// Also takes the NaN and Infinity that Python writes, as null.
Value parseJson(std::string_view text);

enum class JsonLayout : std::uint8_t { oneLine, indented };

std::string toJson(const Value& value, JsonLayout layout = JsonLayout::oneLine);

} // namespace faultline
