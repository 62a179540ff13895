#pragma once

#include "core/cluster/snapshot.h"
#include "core/present/table.h"

#include <filesystem>
#include <span>

namespace faultline {

/// The formats that `--as` takes.
Table formatTable();

/// Reads none of its records, and so never has to derive them again.
std::vector<Source> sourcesInCase(const std::filesystem::path& path);

/// Every copy of the file at this path, or all that lay in the folder or archive there.
std::vector<Source> sourcesAt(std::span<const Source> sources, std::string_view name);
/// The same, where `name` may also be the end of one path. Throws if it names none, or is ambiguous.
std::vector<Source> sourcesNamed(std::span<const Source> sources, std::string_view name);

} // namespace faultline
