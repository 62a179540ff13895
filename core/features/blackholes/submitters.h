#pragma once

#include "core/features/blackholes/trials.h"

// Infers from submit times which jobs may be one user's, for records that name no user.
namespace faultline::blackholes {

/// Sets Trial::batch for the jobs that a script may have submitted together.
void markBatches(std::span<Trial> trials);

/// For each of `deaths`, which are sorted by start: how many of the earlier ones may be the same user's. It
/// is 0 for a job that names its user.
std::vector<std::size_t> earlierTries(const Trials& trials, std::span<const TrialAt> deaths);

} // namespace faultline::blackholes
