#pragma once

#include "core/base/value.h"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

inline constexpr std::size_t maxJsonDepth = 128;

/// Also takes the NaN and Infinity that Python writes, as null.
Value parseJson(std::string_view text);

enum class JsonLayout : std::uint8_t { oneLine, indented };

std::string toJson(const Value& value, JsonLayout layout = JsonLayout::oneLine);

/// Gives `write` the indented JSON of a record whose one field, `key`, is a list of `count` items. It holds
/// only one item at a time, so the list may be larger than the memory.
void writeJsonList(std::string_view key, std::size_t count, const std::function<Value(std::size_t)>& itemAt,
                   const std::function<void(std::string_view)>& write);

struct JsonKeys {
    std::vector<std::string> outer;
    /// Of the first object two levels down, such as the first row of a table.
    std::vector<std::string> firstRecord;
};
/// The keys of an object whose text may stop, or stop being JSON, anywhere.
JsonKeys keysOfJson(std::string_view start);

} // namespace faultline
