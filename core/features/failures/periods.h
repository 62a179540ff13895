#pragma once

#include "core/base/period.h"

#include <optional>
#include <span>
#include <vector>

// A set of times, as periods that are sorted and do not overlap.
namespace faultline::failures {

using Periods = std::vector<Period>;

/// The union of some periods. Those no more than `slack` apart become one.
Periods joined(Periods periods, Duration slack = {});
/// The set `whole` minus the set `holes`.
Periods without(std::span<const Period> whole, std::span<const Period> holes);
/// The part of a set that lies within a period.
Periods within(std::span<const Period> parts, const Period& period);

bool holds(std::span<const Period> parts, Time time);
double secondsIn(std::span<const Period> parts);
double secondsWithin(const Period& period, std::span<const Period> parts);

} // namespace faultline::failures
