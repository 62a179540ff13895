#pragma once

#include "core/features/digest.h"

namespace faultline::telemetry {

extern const std::array<EvidenceKind, 1> evidenceKinds;

} // namespace faultline::telemetry
