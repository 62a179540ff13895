#pragma once

#include "core/features/digest.h"

namespace faultline::logs {

extern const std::array<EvidenceKind, 1> evidenceKinds;

} // namespace faultline::logs
