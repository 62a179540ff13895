#pragma once

#include "core/features/digest.h"

namespace faultline::health {

extern const std::array<EvidenceKind, 1> evidenceKinds;

} // namespace faultline::health
