#pragma once

#include "core/base/period.h"
#include "core/cluster/sensor_names.h"
#include "core/features/telemetry/sites.h"
#include "core/features/telemetry/stuck_sensors.h"

#include <memory>

namespace faultline::telemetry {

/// One metric of one component, joined from all the sources that give it.
struct Channel {
    struct Owner {
        std::optional<NodeId> node;
        /// For an owner that is no node: its index in Readings::sites.
        std::size_t site = 0;
        std::string gpu;
        std::string part;

        auto operator<=>(const Owner&) const = default;
    };

    Owner owner;
    Evidence evidence;
    /// Sorted, without repeats. Sensors that are polled together share one vector.
    std::shared_ptr<const std::vector<Time>> times;
    std::vector<double> values;

    /// These four describe the samples as read, before those with equal times were averaged.
    std::size_t samples = 0;
    double least = 0;
    double greatest = 0;
    double total = 0;
    /// The period in which the sensor was stuck, if it was.
    std::optional<Period> stuck;

    /// Sets the samples, which may be in any order. There must be at least one.
    void assign(Samples read);
};

/// All the sensors of one metric, in one unit.
struct Gauge {
    std::string name;
    std::string unit;
    SensorKind kind = SensorKind::other;
    /// By owner.
    std::vector<Channel> channels;
    /// The median time between a sensor's samples; 0 if each sensor has only one.
    Duration interval{};
};

/// Every sample of a case.
struct Readings {
    std::shared_ptr<const Snapshot> snapshot;
    std::vector<Site> sites;
    /// Sorted by kind. Within a kind, those with the most sensors come first.
    std::vector<Gauge> gauges;
    std::vector<Remark> remarks;
    /// In the order of the gauges and their channels.
    std::vector<StuckSensor> stuck;
};
using ReadingsPtr = std::shared_ptr<const Readings>;

/// `samplesOf` is called from several threads. `pattern` is the setting topology.pattern.
Readings gather(std::shared_ptr<const Snapshot> snapshot, std::string_view pattern,
                const std::function<Samples(const Sensor&)>& samplesOf);

/// Whether the metric is of memory, disks, fans or the like, which do not follow CPU and GPU load.
bool isOfOtherParts(std::string_view metric);

/// Adds volts times amps as power, for each component that reports both but not that power.
void derivePower(Readings& readings);

} // namespace faultline::telemetry
