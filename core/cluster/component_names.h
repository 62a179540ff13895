#pragma once

#include "core/cluster/records.h"

// A table of sensors may name nodes, racks and power modules in one column. Only the rest of the case, and
// the names themselves, tell which is which.
namespace faultline {

/// Moves to `telemetry.sensors` those of `telemetry.others` whose component is a node or a part of one, and
/// adds their hosts. `pattern` is the setting topology.pattern.
void findSensorNodes(Records& records, std::string_view pattern);

/// The name, and then each shorter start of it that ends before a separator: "r1-pdu2", "r1".
std::vector<std::string_view> startsOfName(std::string_view name);

/// The groups that a name spells out, by level: "rack1-pdu2" lies in the rack "rack1".
std::map<std::string, std::string> placesInName(std::string_view name);

/// "system", "total" and the like.
bool namesWholeSystem(std::string_view name);

} // namespace faultline
