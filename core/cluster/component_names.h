#pragma once

#include "core/cluster/records.h"

// One column of a table of sensors may name nodes, racks and power modules. They are told apart by their
// names and by the rest of the case.
namespace faultline {

/// Moves to `telemetry.sensors` those of `telemetry.others` whose component is a node or a part of one, and
/// adds their hosts. `pattern` is the setting topology.pattern.
void findSensorNodes(Records& records, std::string_view pattern);

/// The name, and then each of its prefixes that ends before a separator: "r1-pdu2", "r1".
std::vector<std::string_view> startsOfName(std::string_view name);

/// The groups that a name spells out, by level: "rack1-pdu2" lies in the rack "rack1".
std::map<std::string, std::string> placesInName(std::string_view name);

/// "system", "total" and the like.
bool namesWholeSystem(std::string_view name);

} // namespace faultline
