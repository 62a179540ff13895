#pragma once

#include "core/cluster/source.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace faultline::ingest {

/// Where a table starts in its file, and how its cells are told apart.
struct TableLayout {
    /// One JSON object a line: there is no header line, and the keys are the columns.
    bool jsonLines = false;
    /// A space stands for any run of blanks.
    char delimiter = ',';
    LineNumber headerLine = 0;
    std::vector<std::string> header;
};

/// Looks past banners and titles for a header with rows under it.
std::optional<TableLayout> findTableLayout(std::span<const std::string> lines,
                                           std::span<const Assignment> map);

/// Trims and unquotes each cell. False if the line ends inside quotes.
bool splitCells(std::string_view line, char delimiter, std::vector<std::string>& cells);

/// Finds the list of a JSON document whose objects name a node, and so are the rows of a table. Gives the
/// key that it stands under, which is empty if the list is the document.
std::optional<std::string> findJsonRows(std::span<const std::string> lines, std::span<const Assignment> map);

} // namespace faultline::ingest
