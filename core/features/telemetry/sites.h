#pragma once

#include "core/cluster/snapshot.h"

namespace faultline::telemetry {

/// Something with sensors that is no node: a rack, a power module, the whole system.
struct Site {
    std::string name;
    /// The name of its group at each level that is known.
    std::map<std::string, std::string> places;
    /// If it is itself a group, such as a rack, that level. Empty for equipment within a group.
    std::string ownLevel;
    /// The nodes of the smallest topology group that it lies in.
    std::vector<NodeId> nodes;
    bool isWholeSystem = false;
};

struct Sites {
    std::vector<Site> all;
    /// For each of the snapshot's `telemetry.others`, its index in `all`.
    std::vector<std::size_t> ofSensor;
};

/// Places the sites by their own columns, the topology, the host name `pattern` and the parts of their names.
Sites placeSites(const Snapshot& snapshot, std::string_view pattern);

} // namespace faultline::telemetry
