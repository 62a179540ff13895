#pragma once

#include "core/cluster/records.h"
#include "core/ingest/bytes/walk.h"

namespace faultline::ingest {

/// Fills in the node and the time of sensors whose file lacks them, from the options and the file's path, and
/// warns of each guess. Then turns DCGM's health metrics into results of checks, and the counters of
/// InfiniBand ports into a listing.
void settleSensors(Source& source, Records& records, const Origin& origin);

/// The file's name without dates and extensions, as the metric of a file that names none.
std::string metricInPath(const Source& source);

} // namespace faultline::ingest
