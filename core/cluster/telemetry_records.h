#pragma once

#include "core/base/time.h"
#include "core/cluster/ids.h"

#include <map>
#include <string>
#include <vector>

namespace faultline {

/// In order of time. A time may repeat, and a missing reading has no entry.
struct Samples {
    std::vector<Time> times;
    std::vector<double> values;
};

/// One metric of one component, as one source gives it.
struct Sensor {
    /// Set only in TelemetryRecords::sensors.
    NodeId node{};
    /// Set only in TelemetryRecords::others: the source's name for the component. Empty for the whole system.
    std::string component;
    /// Its topology group at each level, if its own row gives one.
    std::map<std::string, std::string> places;
    /// As Gpu::label() gives it; empty for a sensor of no GPU.
    std::string gpu;
    /// Tells apart the sensors of one metric on one component, such as its power supplies.
    std::string part;
    std::string metric;
    std::string unit;
    /// Its first line.
    Evidence evidence;

    /// Filled only during the import. A snapshot leaves the samples in the case file, under `position`.
    Samples samples;
    std::uint32_t position = 0;
    std::uint64_t count = 0;
};

struct TelemetryRecords {
    /// The sensors of nodes and their GPUs.
    std::vector<Sensor> sensors;
    /// The sensors of racks, power modules and the like. Until findSensorNodes() runs, some may be nodes'.
    std::vector<Sensor> others;

    bool empty() const { return sensors.empty() && others.empty(); }
};

} // namespace faultline
