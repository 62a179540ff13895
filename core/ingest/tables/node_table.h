#pragma once

#include "core/ingest/tables/column_roles.h"

namespace faultline::ingest {

/// What the banner above a table says, for use where no column says it.
struct TableDefaults {
    std::string hardware;
    std::optional<Time> time;
    /// Columns that say only "gpu0" hold GEMM results.
    bool isGemm = false;
};

/// Reads the rows of one table of nodes: each value column becomes a metric, each level a placement.
/// Returns the number of rows that named a node.
std::size_t readNodeTable(Parse& file, TableReader& table, const ColumnRoles& roles,
                          const TableDefaults& defaults = {});

} // namespace faultline::ingest
