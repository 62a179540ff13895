#pragma once

#include "core/cluster/records.h"
#include "core/cluster/source.h"

// The DCGM metrics that hold a state or an error code, and so must not be averaged.
namespace faultline::ingest {

inline constexpr std::string_view dcgmMetricsTool = "dcgm-exporter";
/// The number of a GPU's last Xid, which stays until the next.
inline constexpr std::string_view dcgmXidMetric = "DCGM_FI_DEV_XID_ERRORS";

bool isDcgmHealthMetric(std::string_view metric);

/// Whether the value is one of DCGM's sentinels for "no reading".
bool isDcgmBlank(double value);
void dropDcgmBlanks(Sensor& sensor);

/// Replaces the sensors of DCGM's health metrics with results of checks. Samples must be in order of time.
void judgeDcgmHealth(const Source& source, Records& records);

} // namespace faultline::ingest
