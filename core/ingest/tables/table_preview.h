#pragma once

#include "core/cluster/measurement.h"
#include "core/cluster/source.h"

#include <string>
#include <vector>

namespace faultline::ingest {

/// What the user needs to see to assign a table's columns.
struct TablePreview {
    std::vector<std::string> columns;
    std::vector<std::vector<std::string>> rows;
    /// The present assignment, or the best guess.
    std::vector<Assignment> map;
    /// For each column, which way would be good if it were read as a value now. Absent where nothing tells.
    std::vector<std::optional<Direction>> directions = {};
};

} // namespace faultline::ingest
