#pragma once

#include "core/features/nccl/diagnosis.h"
#include "core/present/figure.h"

namespace faultline::nccl {

/// Bandwidth against message size, over the baseline. Runs whose curves would cover each other are drawn
/// once; those in `wanted` always are.
Figure bandwidthCurves(const DiagnosisPtr& diagnosis, const Family& family, std::span<const Ref> wanted);

/// A bar for each run of a whole rack or, without topology, of more than two nodes.
Figure rackBars(const DiagnosisPtr& diagnosis, const Family& family);

/// A cell for each pair of nodes, ordered by island or else by rack.
Figure pairMatrix(const DiagnosisPtr& diagnosis, const Family& family, bool byIslands);

} // namespace faultline::nccl
