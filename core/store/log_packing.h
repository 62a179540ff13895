#pragma once

#include "core/cluster/log_records.h"

#include <span>

// The bytes of a log's columns and lists in a case. They are part of the case's format.
// Unpacking gives nothing for bytes that packing could not have made.
namespace faultline::store {

inline constexpr std::size_t maxChunkLines = std::size_t{1} << 24U;

/// Ready for the case, so that the thread that writes has nothing else to do.
struct PackedLines {
    std::size_t count = 0;
    std::string text;
    std::string columns;
};
PackedLines packLines(std::string_view text, const LogColumns& columns);
std::optional<LogColumns> unpackColumns(std::string_view packed, std::size_t lines);

/// None may hold a line break.
std::string packNames(std::span<const std::string> names);
std::optional<std::vector<std::string>> unpackNames(std::string_view packed);

std::string packShapes(std::span<const LogShape> shapes);
std::optional<LogShapes> unpackShapes(std::string_view packed);

} // namespace faultline::store
