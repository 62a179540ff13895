#pragma once

#include "core/features/digest.h"

namespace faultline::jobs {

extern const std::array<EvidenceKind, 2> evidenceKinds;

} // namespace faultline::jobs
