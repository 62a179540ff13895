#pragma once

#include "core/cluster/log_index.h"
#include "core/store/blocks/format.h"

// The bytes of what a case derives from a log: its columns, lists and index.
// Unpacking gives nothing for bytes that packing could not have made.
namespace faultline::store {

/// Ready for the case, so that the thread that writes has nothing else to do.
struct PackedLines {
    std::size_t count = 0;
    /// It holds the stamps too.
    PackedText text;
    std::string columns;
};
/// `heads` is as for packText().
PackedLines packLines(std::string text, std::span<const std::uint32_t> heads, const LogColumns& columns);
std::optional<LogColumns> unpackColumns(std::string_view columns, std::string_view stamps, std::size_t lines);

/// None may hold a line break.
std::string packNames(std::span<const std::string> names);
std::optional<std::vector<std::string>> unpackNames(std::string_view packed);

std::string packShapes(std::span<const LogShape> shapes);
std::optional<LogShapes> unpackShapes(std::string_view packed);

std::string packIndex(const LogIndex& index);
/// The counts are those of the log's own lists.
std::optional<LogIndex> unpackIndex(std::string_view packed, std::size_t hosts, std::size_t shapes);

} // namespace faultline::store
