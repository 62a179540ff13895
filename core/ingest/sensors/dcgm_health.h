#pragma once

#include "core/cluster/records.h"
#include "core/cluster/source.h"

// DCGM's metrics that tell a state or a code, of which a mean would say nothing.
namespace faultline::ingest {

inline constexpr std::string_view dcgmMetricsTool = "dcgm-exporter";
/// The number of a GPU's last Xid, which stays until the next.
inline constexpr std::string_view dcgmXidMetric = "DCGM_FI_DEV_XID_ERRORS";

bool isDcgmHealthMetric(std::string_view metric);

/// Whether it is a value by which DCGM says that it has no reading.
bool isDcgmBlank(double value);
void dropDcgmBlanks(Sensor& sensor);

/// Turns the sensors of those metrics into results of checks. Their samples must be in order of time.
void judgeDcgmHealth(const Source& source, Records& records);

} // namespace faultline::ingest
