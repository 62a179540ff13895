#pragma once

#include "core/logstore/file_index.h"
#include "core/logstore/kinds.h"
#include "core/logstore/loading.h"

namespace faultline {

/// Gives a log its files, its stored blocks and the rows of `part`, in order of time. Files that may overlap
/// are loaded whole, whatever the part.
void loadColumns(std::span<const FileIndex> files, const CaseShapes& shapes, const LogPart& part, Log& log,
                 LogStorage& storage);

} // namespace faultline
