#pragma once

#include "core/logstore/log.h"

namespace faultline {

/// Where files overlap, leaves one row for each line, and says so in the remarks. The rows must be in order
/// of time. A line counts as often as it stands in the one file that has it most often.
void maskOverlaps(store::CaseFile& file, Log& log, LogStorage& storage);

} // namespace faultline
