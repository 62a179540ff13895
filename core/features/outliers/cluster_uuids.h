#pragma once

#include "core/cluster/settings.h"
#include "core/cluster/snapshot.h"

#include <map>

namespace faultline::outliers {

/// A ClusterUUID of all zeros is a fault only on a node whose NVLink fabric spans a rack, as its GPUs' model,
/// its like nodes or the baseline tell. This drops the other nodes' readings, and the whole test if no node
/// fails it: a listing is then only topology.
void keepFabricFaults(std::map<Metric, std::vector<Reading>>& readings, const Snapshot& snapshot,
                      const Settings& settings);

} // namespace faultline::outliers
