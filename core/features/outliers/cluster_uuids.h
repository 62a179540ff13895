#pragma once

#include "core/cluster/settings.h"
#include "core/cluster/snapshot.h"

#include <map>

namespace faultline::outliers {

/// A ClusterUUID of all zeros is a fault only on a node whose NVLink fabric spans a rack, going by its GPU
/// model, its like nodes or the baseline. This drops the other nodes' readings, and the whole test if no node
/// fails it.
void keepFabricFaults(std::map<Metric, std::vector<Reading>>& readings, const Snapshot& snapshot,
                      const Settings& settings);

} // namespace faultline::outliers
