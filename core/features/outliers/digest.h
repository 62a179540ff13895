#pragma once

#include "core/features/digest.h"

namespace faultline::outliers {

extern const std::array<EvidenceKind, 1> evidenceKinds;

} // namespace faultline::outliers
