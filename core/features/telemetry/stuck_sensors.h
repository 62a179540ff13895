#pragma once

#include "core/base/period.h"
#include "core/base/phrase.h"
#include "core/cluster/ids.h"

#include <optional>
#include <span>

// Finds power and temperature sensors that hold one value or give impossible ones.
namespace faultline::telemetry {

struct Readings;

struct StuckSensor {
    enum class Kind : std::uint8_t { constant, zero, impossible };

    Kind kind = Kind::constant;
    /// Absent for a rack, a power module and the like.
    std::optional<NodeId> node;
    /// "gb152", "gb152 GPU 3", "rack3-pdu1".
    Phrase component;
    std::string metric;
    std::string unit;
    double value = 0;
    /// From the first bad reading to the last.
    Period period;
    std::size_t badReadings = 0;
    std::size_t readings = 0;
    /// The median reading of the like sensors that vary. Absent if there are none.
    std::optional<double> usual;
    /// The first line of the sensor.
    Evidence evidence;
};

/// Fills in Readings::stuck, and Channel::stuck of each of them.
void findStuckSensors(Readings& readings);

/// "The gpu_temp sensor of gb152 is stuck: it read 41 °C in all 288 readings, while like sensors vary."
Phrase sentenceOf(const StuckSensor& sensor);
/// One sentence for all of `sensors`, which must not be empty.
Phrase sentenceOf(std::span<const StuckSensor> sensors);

} // namespace faultline::telemetry
