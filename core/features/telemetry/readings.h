#pragma once

#include "core/base/period.h"
#include "core/cluster/sensor_names.h"
#include "core/features/telemetry/sites.h"
#include "core/features/telemetry/stuck_sensors.h"

#include <memory>

namespace faultline::telemetry {

/// One metric of one thing, joined from all the sources that give it.
struct Channel {
    struct Owner {
        std::optional<NodeId> node;
        /// For one of no node: its place in Readings::sites.
        std::size_t site = 0;
        std::string gpu;
        std::string part;

        auto operator<=>(const Owner&) const = default;
    };

    Owner owner;
    Evidence evidence;
    /// In order, without repeats. Sensors that are polled together share them.
    std::shared_ptr<const std::vector<Time>> times;
    std::vector<double> values;

    /// Of the samples as they were read, before those of one moment became their mean.
    std::size_t samples = 0;
    double least = 0;
    double greatest = 0;
    double total = 0;
    /// When its readings were not to be believed.
    std::optional<Period> stuck;

    /// Takes samples in any order; there must be one.
    void assign(Samples read);
};

/// All the sensors of one metric, in one unit.
struct Gauge {
    std::string name;
    std::string unit;
    SensorKind kind = SensorKind::other;
    /// By owner.
    std::vector<Channel> channels;
    /// The usual time between a sensor's samples; 0 if each has only one.
    Duration pace{};
};

/// Every sample of a case.
struct Readings {
    std::shared_ptr<const Snapshot> snapshot;
    std::vector<Site> sites;
    /// By kind, and within a kind the commonest first.
    std::vector<Gauge> gauges;
    std::vector<Remark> remarks;
    /// In the order of the gauges and their channels.
    std::vector<StuckSensor> stuck;
};
using ReadingsPtr = std::shared_ptr<const Readings>;

/// `samplesOf` is called from several threads. `pattern` is the setting topology.pattern.
Readings gather(std::shared_ptr<const Snapshot> snapshot, std::string_view pattern,
                const std::function<Samples(const Sensor&)>& samplesOf);

/// It is a metric of memory, disks, fans or the like, which do not follow the load of CPUs and GPUs.
bool isOfOtherParts(std::string_view metric);

/// Adds the power of whatever gives volts and amps at the same moments, and no such power itself.
void derivePower(Readings& readings);

} // namespace faultline::telemetry
