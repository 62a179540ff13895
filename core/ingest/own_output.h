#pragma once

#include "core/ingest/format.h"
#include "core/ingest/workbook/workbook.h"

#include <filesystem>

// Faultline's own reports and listings often lie among its inputs. They hold conclusions, and no evidence.
namespace faultline::ingest {

/// Skips its file. It is not among formats(), since `--as` cannot name it.
extern const Format ownOutputFormat;

/// Sheets are detected one by one, so each sheet of a report gets an empty column whose heading gives it
/// away.
void markSheetsOfOwnReport(std::span<Workbook::Sheet> sheets);

/// By content. False for a file that cannot be read.
bool isOwnOutput(const std::filesystem::path& path);

} // namespace faultline::ingest
