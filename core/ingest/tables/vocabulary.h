#pragma once

#include "core/cluster/measurement.h"
#include "core/cluster/source.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

// What people call their columns. Letter case and punctuation never matter.
namespace faultline::ingest {

/// "Host Name" becomes "host_name".
std::string plainName(std::string_view heading);

/// `node`, `gpu`, `time`, `metric`, `unit`, `sku`, `uuid`, `serial` or `bus`; empty for any other heading.
std::string_view roleOfHeading(std::string_view heading);
/// It is a usual heading for the node, or one that `--map` names.
bool mayNameNode(std::string_view heading, std::span<const Assignment> map);
/// Rack, cabinet, row and the like, with no word that could make a measurement of it.
bool namesPlace(std::string_view heading);
/// A place, or what may be one: "psu" is a power feed or its watts.
bool namesTopologyLevel(std::string_view heading);
/// A row number, a repeat or another number that measures nothing.
bool namesBookkeeping(std::string_view heading);
/// The number of a run, which tells repeats of one test apart.
bool namesRepeat(std::string_view heading);
/// "Total", "Average" and the like, where a node's name should be.
bool namesSummaryRow(std::string_view cell);

/// Absent where the words do not tell.
std::optional<Direction> directionOf(std::string_view metric, std::string_view unit);

/// The heading of a column of values, taken apart: "gpu2_temp (C)".
struct ValueHeading {
    std::string metric;
    std::string unit;
    std::optional<int> gpu;
};
ValueHeading splitHeading(std::string_view heading);

} // namespace faultline::ingest
