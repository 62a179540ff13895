#pragma once

#include "core/cluster/snapshot.h"
#include "core/present/figure.h"

namespace faultline {

/// At most `mostRows` rows for `nodes`, which are in the topology's order. Many nodes are labelled by rack.
std::vector<NodeRow> nodeRows(const Snapshot& snapshot, std::span<const NodeId> nodes, std::size_t mostRows);

/// A rack to a row, and then the nodes without one. Nodes for which `cellOf` gives nothing are left out.
CellMap roomMap(const Snapshot& snapshot, const std::function<std::optional<Cell>(NodeId)>& cellOf);

} // namespace faultline
