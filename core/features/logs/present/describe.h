#pragma once

#include "core/features/logs/known.h"
#include "core/features/logs/selection.h"

// A selection of lines, as tables and figures.
namespace faultline::logs {

/// A template's number for people and programs, counted from 1.
inline std::size_t numberOf(TemplateId id) {
    return indexOf(id) + 1;
}

/// A row's `text` from its program or message on, for where the time and the node are shown beside it.
std::string_view withoutHeader(const Log& log, LogRow row, std::string_view text);

/// It reads the rows' text at once, so give it many rows and not all.
Table lineTable(const std::shared_ptr<const Log>& log, std::vector<LogRow> rows);

/// As many rows as it pays to give lineTable() at once, when every line is wanted.
inline constexpr std::size_t linesPerBatch = 500'000;

/// A row for each of Selection::templates. Listing their nodes takes another pass over the lines.
Table templateTable(const SelectionPtr& selection, bool withNodes);

Figure linesOverTime(const TimeBins& bins, const std::vector<LevelCounts>& levels);
/// The lines of the whole case over time, with the selected time marked.
Figure overview(const SelectionPtr& selection);
Figure heatMap(const SelectionPtr& selection);

/// "5,000,000 lines from 3 files and 4,096 nodes, 2026-03-01 00:00:00 UTC to ..."
std::string extentInWords(const Log& log);

/// For the report. Empty if the case has no logs.
std::vector<Section> describe(const SelectionPtr& selection, const std::shared_ptr<const Known>& known);

} // namespace faultline::logs
