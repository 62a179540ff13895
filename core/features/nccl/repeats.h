#pragma once

#include "core/features/nccl/judge.h"

namespace faultline::nccl {

using Runs = std::vector<const JudgedRun*>;

/// The runs that count, by id. Of repeats of one test only the latest counts, and a pass replaces a run that
/// died. Failed pairs of a node that has since been repaired are dropped. A test that was both slow and fast
/// goes to `contradicted`, and neither blames nor clears.
Runs settleRepeats(const Judgement& judgement, Runs& contradicted);

} // namespace faultline::nccl
