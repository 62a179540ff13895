#pragma once

#include "core/cluster/snapshot.h"

namespace faultline::telemetry {

/// Something with sensors that is no node: a rack, a power module, the whole system.
struct Site {
    std::string name;
    /// Its group at each level that is known.
    std::map<std::string, std::string> places;
    /// The level at which it is itself the group; empty for equipment within one.
    std::string ownLevel;
    /// Those of the smallest group of the topology that it lies in.
    std::vector<NodeId> nodes;
    bool isWholeSystem = false;
};

struct Sites {
    std::vector<Site> all;
    /// For each of the snapshot's `telemetry.others`, its place in `all`.
    std::vector<std::size_t> ofSensor;
};

/// By their own columns, the topology, the host name `pattern`, and what their names spell out.
Sites placeSites(const Snapshot& snapshot, std::string_view pattern);

} // namespace faultline::telemetry
