#pragma once

#include "core/base/progress.h"
#include "core/cluster/source.h"
#include "core/ingest/tables/table_preview.h"
#include "core/store/case_file.h"

#include <filesystem>
#include <span>

namespace faultline::ingest {

/// Reads files, folders and archives into the case, wholly or not at all, and says what became of each file.
/// A bad file never stops the others. Content that the case has adds nothing, unless it comes with other
/// options: then this reading replaces the earlier one. A file that has changed supersedes its earlier copy.
/// With `root`, sources are named by their paths below it.
std::vector<Source> importFiles(store::CaseFile& file, std::span<const std::filesystem::path> inputs,
                                const ReadOptions& options, Progress& progress,
                                const std::filesystem::path& root = {});

/// Reads sources again, from their text in the case or else from their paths. One that fails so keeps its
/// earlier reading.
std::vector<Source> readAgain(store::CaseFile& file, std::span<const Source> sources,
                              const OptionsChange& change, Progress& progress);

/// With the files that were listed as their duplicates. What they had superseded counts again.
void removeSources(store::CaseFile& file, std::span<const Source> sources, Progress& progress);

/// Derives the records of all the sources of `from` anew, in the empty case `to`.
void carryOverSources(store::CaseFile& from, store::CaseFile& to, Progress& progress);

/// The first rows of a table; absent if the source is not one.
std::optional<TablePreview> previewTable(store::CaseFile& file, const Source& source);

} // namespace faultline::ingest
