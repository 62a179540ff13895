#include "core/features/topology/feature.h"

#include "core/features/extent.h"
#include "core/features/topology/digest.h"

#include <algorithm>

namespace faultline::topology {
namespace {

std::vector<Coverage> coverage(const Request& request) {
    Extent extent(*request.snapshot);
    for (const auto& group : request.snapshot->topology().groups()) {
        std::ranges::for_each(group.nodes, [&](NodeId node) { extent.add(node); });
    }
    return {{{"topology", "Topology"},
             extent.text(),
             "Faults of a rack, a chassis or a switch",
             "scontrol show topology > topology.conf"}};
}

Table nodeTable(const Request& request) {
    const auto& snapshot = *request.snapshot;
    std::vector<Value::List> rows;
    for (std::size_t node = 0; node < snapshot.nodeCount(); ++node) {
        const auto rack = snapshot.topology().rackOf(idAt<NodeId>(node));
        rows.push_back({snapshot.name(idAt<NodeId>(node)), rack ? Value(snapshot.name(*rack)) : Value()});
    }
    return tableOf("", {{"node", ""}, {"rack", ""}}, std::move(rows));
}

constexpr std::array tables = {SqlTable{"nodes", "node TEXT,rack TEXT", nodeTable}};

} // namespace

constinit const Feature feature{.coverage = coverage, .tables = tables, .evidence = evidenceKinds};

} // namespace faultline::topology
