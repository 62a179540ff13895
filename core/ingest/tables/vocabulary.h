#pragma once

#include "core/cluster/measurement.h"
#include "core/cluster/source.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

// The headings that people give their columns. Letter case and punctuation are ignored.
namespace faultline::ingest {

/// "Host Name" becomes "host_name".
std::string plainName(std::string_view heading);

/// `node`, `gpu`, `time`, `metric`, `unit`, `sku`, `uuid`, `serial` or `bus`; empty for any other heading.
std::string_view roleOfHeading(std::string_view heading);
/// Whether it is a usual heading for the node, or one that `--map` names.
bool mayNameNode(std::string_view heading, std::span<const Assignment> map);
/// Whether it is certainly a location: rack, cabinet, row and the like.
bool namesPlace(std::string_view heading);
/// Whether it may be a topology level. "psu" may name a power feed or hold its watts.
bool namesTopologyLevel(std::string_view heading);
/// Whether it heads a row number, a repeat or another number that measures nothing.
bool namesBookkeeping(std::string_view heading);
/// Whether it heads the number of a run, which tells repeats of one test apart.
bool namesRepeat(std::string_view heading);
/// Whether the cell is "Total", "Average" or the like.
bool namesSummaryRow(std::string_view cell);

/// Whether higher or lower is better; absent if the name and the unit do not say.
std::optional<Direction> directionOf(std::string_view metric, std::string_view unit);

/// The heading of a column of values, taken apart: "gpu2_temp (C)".
struct ValueHeading {
    std::string metric;
    std::string unit;
    std::optional<int> gpu;
};
ValueHeading splitHeading(std::string_view heading);

} // namespace faultline::ingest
