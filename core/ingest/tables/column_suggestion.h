#pragma once

#include "core/ingest/tables/table_preview.h"
#include "core/ingest/tables/table_reader.h"

namespace faultline::ingest {

/// The first rows, with the roles that the source has. For one that could not be read without the user, it
/// suggests the few that are likeliest: every further value is another test that can flag a node.
TablePreview previewOf(const TableReader& table, const Source& source);

} // namespace faultline::ingest
