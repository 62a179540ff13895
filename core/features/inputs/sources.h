#pragma once

#include "core/cluster/snapshot.h"
#include "core/present/table.h"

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

/// "216 nodes in 12 racks"
std::string sizeOf(const Snapshot& snapshot);

} // namespace faultline
