#pragma once

#include "core/features/health/signs.h"

namespace faultline::verdicts {

/// By NodeId, how many GPUs it should have: the most that any test or listing of it shows, or that three in
/// four of its like nodes show. It is 0 where nothing tells.
std::vector<std::size_t> expectedGpusOf(const health::Signs& signs);

} // namespace faultline::verdicts
