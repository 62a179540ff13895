#pragma once

#include "core/cluster/fabric_records.h"
#include "core/cluster/records.h"

namespace faultline::ingest {

/// The metric in which node_exporter gives an adapter's model and firmware, as labels.
inline constexpr std::string_view adapterInfoMetric = "node_infiniband_info";

/// Adds a listing of the sensors that count a port's errors, as node_exporter's do. The sensors must have
/// their nodes and times.
void listPortSensors(Records& records);

/// Adds the samples at which a counter changed, with the first and the last.
void addCountsOfSeries(FabricListing& listing, FabricListing::Count count, const Samples& samples);

} // namespace faultline::ingest
