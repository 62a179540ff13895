#pragma once

#include "core/demo/simulated_fabric.h"

namespace faultline::demo {

/// Two rails, with a leaf on each for every rack, under four spines.
SimulatedFabric fabricOfRound(bool isSecond);

} // namespace faultline::demo
