#pragma once

#include "core/cluster/record_builder.h"
#include "core/store/sqlite.h"

namespace faultline::store {

/// Each published log's hosts and dates. Its lines stay in the case until they are asked for.
void readLogFiles(Database& database, RecordBuilder& out);

} // namespace faultline::store
