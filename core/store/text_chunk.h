#pragma once

#include <optional>
#include <string>
#include <string_view>

// A source's text is stored as runs of whole lines, each compressed by itself.
namespace faultline::store {

std::string packText(std::string_view lines);
/// Absent if the chunk is damaged.
std::optional<std::string> unpackText(std::string_view chunk);

} // namespace faultline::store
