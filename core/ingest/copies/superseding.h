#pragma once

#include "core/model/records.h"

namespace faultline::ingest {

/// Leaves of a file's earlier copy what still counts beside a later one. Results that were overwritten stay,
/// as earlier runs, and so does what has scrolled out of a rolling export. What the later copy repeats,
/// states otherwise or has struck out goes. Unless `isSameFile`, the two are only known to have had one name.
void dropSuperseded(Records& earlier, const Records& later, bool isSameFile);

} // namespace faultline::ingest
