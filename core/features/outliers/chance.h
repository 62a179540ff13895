#pragma once

#include "core/features/outliers/thresholds.h"

// Which peer flags count for a verdict. At z = -2, nearly every node has a flag in one of a hundred tests.
namespace faultline::outliers {

/// Sets the fleets' unlikely values, so that all their healthy subjects together pass one with this chance.
void allowForChance(std::span<Fleet> fleets, double chance);

/// Whether a value is so far from the subject's peers that one run is enough.
bool standsOut(const Fleet& fleet, const Thresholds& lines, double value);
/// The same, or less far in each of its last two runs.
bool standsOut(const Fleet& fleet, const Thresholds& lines, const Subject& subject);

/// The latest whole run that came before the subject's present value; null if there is none.
const PastRun* runBefore(const Subject& subject);

} // namespace faultline::outliers
