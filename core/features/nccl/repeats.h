#pragma once

#include "core/features/nccl/judge.h"

namespace faultline::nccl {

using Runs = std::vector<const JudgedRun*>;

/// The runs that still count, in the order of their ids. Of repeats of one test the latest counts, and a run
/// that died gives way to one that passed. So do the failed pairs of a node that has been repaired since.
/// A test that was both slow and fast goes to `contradicted`, and neither blames nor clears.
Runs settleRepeats(const Judgement& judgement, Runs& contradicted);

} // namespace faultline::nccl
