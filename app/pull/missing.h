#pragma once

#include "core/cluster/pulled.h"

#include <span>

namespace faultline::pull {

/// The parts of `wanted` that lie in none of `held`, in order of time.
std::vector<Slice> missingFrom(const Slice& wanted, std::span<const Slice> held);

} // namespace faultline::pull
