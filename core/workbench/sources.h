#pragma once

#include "core/cluster/snapshot.h"
#include "core/present/table.h"

#include <filesystem>
#include <span>

namespace faultline {

/// Each file: what it was read as, how much it gave, what was skipped and why.
Table sourceTable(std::vector<Source> sources);

/// Failed files first, then those that were read in part, skipped or have warnings.
std::vector<Source> troubledFirst(std::vector<Source> sources);

/// Its warnings, without the path that each starts with.
std::vector<std::string> notesOn(const Source& source);

/// "gemm · 860 records", or why it gave none.
std::string briefly(const Source& source);

/// A row for each line of a kept source.
Table sourceText(const std::shared_ptr<const Snapshot>& snapshot, SourceId source);

/// "41 read, 2 skipped"
std::string summarise(std::span<const Source> sources);

/// The formats that `--as` takes.
Table formatTable();

/// Reads none of its records, and so never has to derive them again.
std::vector<Source> sourcesInCase(const std::filesystem::path& path);

/// Every copy of the file at this path, or all that lay in the folder or archive there.
std::vector<Source> sourcesAt(std::span<const Source> sources, std::string_view name);
/// The same, where `name` may also be the end of one path. Throws if it names none, or is ambiguous.
std::vector<Source> sourcesNamed(std::span<const Source> sources, std::string_view name);

} // namespace faultline
