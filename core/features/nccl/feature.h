#pragma once

#include "core/features/feature.h"
#include "core/features/nccl/present/describe.h"
#include "core/features/outliers/grade.h"

namespace faultline::nccl {

extern const Feature feature;

/// Those that decide whether a run is slow.
Settings judgingSettings(const Settings& settings);
DiagnosisPtr diagnosisFor(const Request& request);

/// A node's GEMM result is low if it is past the warn line or, with no such line, 2% under the median and
/// flagged.
GemmLookup gemmLookup(const outliers::Result& result);

} // namespace faultline::nccl
