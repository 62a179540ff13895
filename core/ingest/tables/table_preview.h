#pragma once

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
};

} // namespace faultline::ingest
