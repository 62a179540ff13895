#pragma once

#include "core/features/digest.h"

namespace faultline::topology {

extern const std::array<EvidenceKind, 1> evidenceKinds;

} // namespace faultline::topology
