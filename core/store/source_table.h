#pragma once

#include "core/cluster/source.h"
#include "core/store/sqlite.h"

// How sources map to the case's table of them.
namespace faultline::store {

/// Fills in the row that `source.id` names. Of a file that was not read, it keeps no warning but the cause.
void writeSource(Database& database, const Source& source);

/// The published ones. Each row is added to `digest`.
std::vector<Source> readSources(Database& database, Digest& digest);

/// The same from a case of format 4, with their provenance made out from what that format kept.
std::vector<Source> readFormat4Sources(Database& database);

} // namespace faultline::store
