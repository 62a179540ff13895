#pragma once

#include "core/cluster/sensor_names.h"
#include "core/ingest/format.h"

#include <deque>

namespace faultline::ingest {

/// The time of a sample whose file gives none, until settleSensors() finds one.
inline constexpr Time undated = Time::min();
/// The component of a sensor whose file is about one node and does not say which.
inline constexpr std::string_view unnamedNode = "\n";

/// Gathers the samples of one file, sensor by sensor.
class SensorSink {
public:
    explicit SensorSink(Parse& file) : file_(&file) {}

    struct Owner {
        /// With no node or component, it is the whole system, unless --host or the path names a node.
        std::string node;
        std::string component;
        std::map<std::string, std::string> places;
        std::string gpu;
        std::string part;

        auto operator<=>(const Owner&) const = default;
    };
    /// Finds or adds the sensor with this owner, metric and unit. The reference is valid until finish().
    Sensor& sensor(const Owner& owner, const std::string& metric, std::string_view unit, LineNumber line);

    static void add(Sensor& sensor, Time time, double value) {
        sensor.samples.times.push_back(time);
        sensor.samples.values.push_back(value);
    }
    /// A cell may be empty or have a unit. One that is not a number gives a warning and counts as a gap.
    void addCell(Sensor& sensor, Time time, std::string_view cell, DecimalMark mark, LineNumber line);

    /// Puts the sensors that have samples into the file's records, each in order of time.
    void finish();

private:
    struct Entry {
        Owner owner;
        Sensor sensor;
    };

    Parse* file_;
    std::deque<Entry> entries_;
    std::map<std::tuple<Owner, std::string, std::string>, Sensor*> index_;
    std::size_t unreadCells_ = 0;
};

} // namespace faultline::ingest
