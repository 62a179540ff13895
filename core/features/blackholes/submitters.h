#pragma once

#include "core/features/blackholes/trials.h"

// What the times of submission tell of who sent a job, where the records name no user.
namespace faultline::blackholes {

/// Sets Trial::batch for the jobs that a script may have submitted together.
void markBatches(std::span<Trial> trials);

/// For each of `deaths`, which are by start: how many of the earlier ones may be its own user's. That is 0
/// for a job that names its user.
std::vector<std::size_t> earlierTries(const Trials& trials, std::span<const TrialAt> deaths);

} // namespace faultline::blackholes
