#pragma once

#include "core/model/records.h"
#include "core/model/source.h"
#include "core/store/sqlite.h"

// How sources and their records map to the case's tables.
namespace faultline::store {

/// Fills in the row that `source.id` names.
void writeSource(Database& database, const Source& source);
std::vector<Source> readSources(Database& database);

void writeRecords(Database& database, SourceId source, const Records& records);
/// Those of every published source.
Records readRecords(Database& database);

} // namespace faultline::store
