#pragma once

#include "core/base/period.h"

#include <optional>
#include <span>
#include <vector>

// Sets of stretches of time. A set is in order, and its periods do not overlap.
namespace faultline::failures {

using Periods = std::vector<Period>;

/// The set that some periods make. Those no more than `slack` apart become one.
Periods joined(Periods periods, Duration slack = {});
/// What is left of a set without another.
Periods without(std::span<const Period> whole, std::span<const Period> holes);
/// The part of a set that lies within a period.
Periods within(std::span<const Period> parts, const Period& period);

bool holds(std::span<const Period> parts, Time time);
double secondsIn(std::span<const Period> parts);
double secondsWithin(const Period& period, std::span<const Period> parts);

/// Widens `span`, or starts it, so that it holds `more`.
void widen(std::optional<Period>& span, const Period& more);

} // namespace faultline::failures
