#pragma once

#include "core/base/time.h"
#include "core/cluster/ids.h"

#include <map>
#include <string>
#include <vector>

namespace faultline {

/// In order of time. A stamp may repeat, and a missing reading has no entry.
struct Samples {
    std::vector<Time> times;
    std::vector<double> values;
};

/// One metric of one thing, as one source gives it.
struct Sensor {
    /// Only for those in TelemetryRecords::sensors.
    NodeId node{};
    /// Only for the others: what the source calls the thing. Empty for the whole system.
    std::string component;
    /// Its group at each level, where its own row says so.
    std::map<std::string, std::string> places;
    /// As Gpu::label() gives it; empty for a sensor of no GPU.
    std::string gpu;
    /// Tells apart the sensors of one metric on one thing, such as its power supplies.
    std::string part;
    std::string metric;
    std::string unit;
    /// Its first line.
    Evidence evidence;

    /// Only while its source is being read. A snapshot leaves them in the case, under `position`.
    Samples samples;
    std::uint32_t position = 0;
    std::uint64_t count = 0;
};

struct TelemetryRecords {
    /// Of nodes and their GPUs.
    std::vector<Sensor> sensors;
    /// Of racks, power modules and the like. Before a snapshot sorts them out, some may yet be nodes'.
    std::vector<Sensor> others;

    bool empty() const { return sensors.empty() && others.empty(); }
};

} // namespace faultline
