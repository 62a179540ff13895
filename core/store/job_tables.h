#pragma once

#include "core/cluster/record_builder.h"
#include "core/store/sqlite.h"

// How jobs and downtimes map to the case's tables.
namespace faultline::store {

void writeJobsAndDowntimes(Database& database, SourceId source, const Records& records);
/// Those of every published source.
void readJobsAndDowntimes(Database& database, RecordBuilder& out);

} // namespace faultline::store
