#pragma once

#include "core/features/digest.h"

namespace faultline::failures {

extern const std::array<EvidenceKind, 1> evidenceKinds;

} // namespace faultline::failures
