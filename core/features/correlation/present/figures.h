#pragma once

#include "core/features/correlation/correlation.h"
#include "core/features/failures/present/figures.h"

// Each figure counts failures in bins, and highlights the bins of the marked outages. The function after each
// figure gives the failures in the bins that the user picks.
namespace faultline::correlation {

using failures::OutageIndexes;
using Keys = std::span<const std::uint32_t>;

/// The time from one failure to the next, against the curve that chance gives.
Figure betweenFailures(const CorrelationPtr& correlation, const OutageIndexes& marked);
/// The failures on both sides of those gaps.
OutageIndexes failuresOfGaps(const Correlation& correlation, Keys keys);

/// Pairs of failures by the time and the distance between them, against chance.
Figure pairGrid(const CorrelationPtr& correlation, const OutageIndexes& marked);
OutageIndexes failuresOfPairs(const Correlation& correlation, Keys keys);

Figure weekGrid(const CorrelationPtr& correlation, const OutageIndexes& marked);
OutageIndexes failuresOfHours(const Correlation& correlation, Keys keys);

} // namespace faultline::correlation
