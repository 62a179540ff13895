#pragma once

#include "core/features/outliers/thresholds.h"

// Decides which peer flags count for a verdict. At z = -2, nearly every node fails one of a hundred tests.
namespace faultline::outliers {

/// Sets Fleet::unlikelyOnce and unlikelyTwice. `chance` is that of any false flag in the whole case.
void allowForChance(std::span<Fleet> fleets, double chance);

/// Whether a value is so far from the subject's peers that one run is enough.
bool standsOut(const Fleet& fleet, const Thresholds& lines, double value);
/// Whether the subject stands out in one run, or is past Fleet::unlikelyTwice in its last two.
bool standsOut(const Fleet& fleet, const Thresholds& lines, const Subject& subject);

/// The latest whole run that the subject's current value supersedes; null if there is none.
const PastRun* runBefore(const Subject& subject);

} // namespace faultline::outliers
