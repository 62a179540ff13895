#pragma once

#include "core/cluster/records.h"
#include "core/store/sqlite.h"

// How records map to the case's tables.
namespace faultline::store {

void writeRecords(Database& database, SourceId source, const Records& records);
/// Those of every published source. Each row that is read is added, whole, to `digest`, unless that is null.
Records readRecords(Database& database, Digest* digest);

} // namespace faultline::store
