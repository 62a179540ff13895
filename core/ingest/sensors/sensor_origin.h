#pragma once

#include "core/cluster/records.h"
#include "core/ingest/bytes/walk.h"

namespace faultline::ingest {

/// Gives sensors the node and the time that their file's content left out, from the options and from where
/// the file was found. The source's warnings tell of each guess. DCGM's health metrics then become
/// results of checks.
void settleSensors(Source& source, Records& records, const Origin& origin);

/// For a file that does not name its metric: its own name, without endings.
std::string metricInPath(const Source& source);

} // namespace faultline::ingest
