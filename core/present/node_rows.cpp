#include "core/present/node_rows.h"

#include "core/cluster/hostlist.h"

#include <fmt/format.h>

namespace faultline {
namespace {

std::string labelOfNodes(const Snapshot& snapshot, std::span<const NodeId> nodes) {
    constexpr std::size_t longestList = 20;
    const auto& first = snapshot.name(nodes[0]);
    if (nodes.size() == 1) {
        return first;
    }
    const auto list = compressHostlist(snapshot.names(nodes));
    return list.size() <= longestList ? list : fmt::format("{} +{}", first, nodes.size() - 1);
}

} // namespace

std::vector<NodeRow> nodeRows(const Snapshot& snapshot, std::span<const NodeId> nodes, std::size_t mostRows) {
    constexpr std::size_t mostNamedNodes = 24;
    const auto& topology = snapshot.topology();
    const auto perRow = (nodes.size() + mostRows - 1) / mostRows;
    const bool byRack =
        nodes.size() > mostNamedNodes && topology.rackOf(nodes.front()) != topology.rackOf(nodes.back());
    std::vector<NodeRow> rows;
    for (std::size_t first = 0; first < nodes.size(); first += perRow) {
        const auto members = nodes.subspan(first, std::min(perRow, nodes.size() - first));
        const auto rack = topology.rackOf(members[0]);
        const bool startsRack = first == 0 || rack != topology.rackOf(nodes[first - perRow]);
        std::string label;
        if (!byRack) {
            label = labelOfNodes(snapshot, members);
        } else if (startsRack) {
            label = rack ? topology.label(*rack) : snapshot.name(members[0]);
        }
        rows.push_back({std::move(label), {members.begin(), members.end()}, startsRack && first > 0});
    }
    return rows;
}

CellMap roomMap(const Snapshot& snapshot, const std::function<std::optional<Cell>(NodeId)>& cellOf) {
    constexpr std::size_t looseRowLength = 20;
    const auto& topology = snapshot.topology();
    CellMap map;
    for (const auto rack : topology.racks()) {
        CellMap::Row row{topology.shortName(rack), rack};
        for (const auto node : topology.group(rack).nodes) {
            if (const auto cell = cellOf(node)) {
                row.cells.push_back(*cell);
            }
        }
        if (!row.cells.empty()) {
            map.rows.push_back(std::move(row));
        }
    }
    std::size_t loose = 0;
    for (std::size_t at = 0; at < snapshot.nodeCount(); ++at) {
        const auto node = idAt<NodeId>(at);
        if (const auto cell = topology.rackOf(node) ? std::nullopt : cellOf(node)) {
            if (loose++ % looseRowLength == 0) {
                map.rows.push_back({loose == 1 && topology.rackLevel() ? "no rack" : ""});
            }
            map.rows.back().cells.push_back(*cell);
        }
    }
    return map;
}

} // namespace faultline
