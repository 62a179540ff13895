#pragma once

#include "core/store/case_file.h"

// A later copy of a file that goes on from an earlier one, as that of a growing log does.
namespace faultline::ingest {

/// Whether the stored text of `later` starts with all of `earlier` from line `from` on.
bool goesOnFrom(store::CaseFile& file, const Source& earlier, LineNumber from, const Source& later);

/// The same for any line, as where each copy is the last week of a journal. Absent if there is none.
std::optional<LineNumber> lineGoneOnFrom(store::CaseFile& file, const Source& earlier, const Source& later);

/// Notes in `later` that it starts with those lines, and when they first came.
void takeOverLines(const Source& earlier, LineNumber from, Source& later);

/// The last copy in another folder that `source` has taken the place of, as it was. Its text is the first
/// lines of that of `source`.
std::optional<Source> copyFromElsewhere(const Source& source);

} // namespace faultline::ingest
