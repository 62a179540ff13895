#pragma once

#include "core/base/progress.h"
#include "core/cluster/source.h"
#include "core/ingest/tables/table_preview.h"
#include "core/store/case_file.h"

#include <filesystem>
#include <span>

namespace faultline::ingest {

/// Imports files, folders and archives in one transaction, and returns what became of each file. A bad file
/// never stops the others. Content that the case already has is not added again, but with other options it is
/// read again and replaces the earlier import. A file that has changed supersedes its earlier copy. With
/// `root`, sources are named by their paths below it.
std::vector<Source> importFiles(store::CaseFile& file, std::span<const std::filesystem::path> inputs,
                                const ReadOptions& options, Progress& progress,
                                const std::filesystem::path& root = {});

/// Imports a server's answer, which waits in the file `answer`. Another answer for the same slice counts as a
/// later copy of it.
Source importPulled(store::CaseFile& file, const std::filesystem::path& answer, const Pulled& pulled,
                    bool isExcerpt, Progress& progress);

/// Parses sources again, from their stored text or else from their files. One that fails keeps its earlier
/// records.
std::vector<Source> readAgain(store::CaseFile& file, std::span<const Source> sources,
                              const OptionsChange& change, Progress& progress);

/// Also removes the duplicates of these sources, and restores the earlier copies that they had superseded.
void removeSources(store::CaseFile& file, std::span<const Source> sources, Progress& progress);

/// Parses all the sources of `from` again, into the empty case `to`.
void carryOverSources(store::CaseFile& from, store::CaseFile& to, Progress& progress);

/// The first rows of a table; absent if the source is not one.
std::optional<TablePreview> previewTable(store::CaseFile& file, const Source& source);

} // namespace faultline::ingest
