#pragma once

#include "core/features/digest.h"

namespace faultline::nccl {

extern const std::array<EvidenceKind, 1> evidenceKinds;

} // namespace faultline::nccl
