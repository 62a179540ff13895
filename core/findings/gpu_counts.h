#pragma once

#include "core/findings/signs.h"

namespace faultline::findings {

/// By NodeId, how many GPUs it should have: the most that any test or listing of it shows, or that three in
/// four of its like nodes show. It is 0 where nothing tells.
std::vector<std::size_t> expectedGpusOf(const Signs& signs);

} // namespace faultline::findings
