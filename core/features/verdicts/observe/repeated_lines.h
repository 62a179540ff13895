#pragma once

#include "core/features/verdicts/grounds.h"

#include <set>

namespace faultline::verdicts {

/// Lines that come as often as their signature's `repeats` says, such as those of a link that flaps. Gives
/// the rows that it has spoken for.
std::set<LogRow> observeRepeatedLines(const ServiceRecord& service, Observed& out);

} // namespace faultline::verdicts
