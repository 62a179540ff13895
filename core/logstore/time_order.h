#pragma once

#include "core/logstore/storage.h"

namespace faultline {

/// Takes columns in the order of the files, with offTheClock for each missing time.
/// Sorts them by time, keeping that order among equals, and fills in the ordinals.
void sortByTime(LogStorage& storage);

} // namespace faultline
