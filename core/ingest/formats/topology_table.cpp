// node,chassis,rack,...: every column but the node's is a level.
#include "core/ingest/formats/registry.h"
#include "core/ingest/tables/node_table.h"
#include "core/ingest/tables/vocabulary.h"

#include <algorithm>

namespace faultline::ingest {
namespace topology_table {
namespace {

bool isNode(const std::string& heading) {
    return roleOfHeading(heading) == "node";
}

/// Only if every heading is known. Otherwise the cells decide, in the format for tables of measurements.
bool detect(const Sample& sample) {
    const auto& table = sample.table();
    return table && std::ranges::any_of(table->header, isNode) &&
           std::ranges::all_of(table->header, [](const auto& heading) {
               return isNode(heading) || namesTopologyLevel(heading);
           });
}

void parse(Parse& file) {
    TableReader table(file);
    do {
        const auto& columns = table.columns();
        const auto node = std::ranges::find_if(columns, isNode);
        ColumnRoles roles;
        if (file.options().format.empty() || isMapped(columns, file.options().map)) {
            roles = assignColumns(file, table, true);
        } else {
            // The user says that this is topology, so no heading needs to be known.
            roles.node = {{node == columns.end() ? 0 : static_cast<std::size_t>(node - columns.begin())}};
            for (std::size_t column = 0; column < columns.size(); ++column) {
                if (column != roles.node.columns[0]) {
                    roles.levels[plainName(columns[column])] = {{column}};
                }
            }
        }
        readNodeTable(file, table, roles);
    } while (table.nextTable());
}

} // namespace
} // namespace topology_table

const Format topologyTableFormat{"topology", "a topology table", topology_table::detect,
                                 topology_table::parse};

} // namespace faultline::ingest
