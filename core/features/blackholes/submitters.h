#pragma once

#include "core/features/blackholes/attempts.h"

// Infers from submit times which jobs may be one user's, for records that name no user.
namespace faultline::blackholes {

/// Sets Attempt::batch for the jobs that a script may have submitted together.
void markBatches(std::span<Attempt> attempts);

/// For each of `deaths`, which are sorted by start: how many of the earlier ones may be the same user's. It
/// is 0 for a job that names its user.
std::vector<std::size_t> earlierTries(const Attempts& attempts, std::span<const AttemptAt> deaths);

} // namespace faultline::blackholes
