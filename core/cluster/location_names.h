#pragma once

#include "core/cluster/records.h"

#include <span>

namespace faultline {

/// Adds the placements that Cray's and BlueGene's node names encode, at the levels that `placements` lacks.
void placeByLocationNames(std::span<const std::string> nodes, std::vector<Placement>& placements);

} // namespace faultline
