#pragma once

#include "core/ingest/format.h"

// What the accounting files of PBS, LSF and Grid Engine have in common.
namespace faultline::ingest {

/// Reads seconds, milliseconds or microseconds since 1970. Absent for 0, which means "never". Throws for
/// other text.
std::optional<Time> accountingTime(std::string_view cell, std::string_view what);
/// Throws unless the cell is a whole number. `what` names the field in the error.
std::int64_t accountingNumber(std::string_view cell, std::string_view what);

/// Calls `read` with each line that is neither blank nor a comment. If it throws, the line counts as skipped.
void readAccountingLines(Parse& file, const std::function<void(const Line&)>& read);

/// Whether `isRecord` accepts any of the first five lines that are not comments.
bool startsWithRecord(const Sample& sample, const std::function<bool(std::string_view)>& isRecord);

} // namespace faultline::ingest
