#pragma once

#include "core/logstore/log.h"

namespace faultline {

/// Takes a log whose columns are in the order of its files, with offTheClock for each missing time.
/// Sorts them by time, keeping that order among equals, and fills in the ordinals.
void sortByTime(Log& log);

} // namespace faultline
