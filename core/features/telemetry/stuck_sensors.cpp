#include "core/features/telemetry/stuck_sensors.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/telemetry/readings.h"
#include "core/stats/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace faultline::telemetry {
namespace {

/// With fewer readings, as in one dump of each node, a sensor has had no chance to change.
constexpr std::size_t leastReadingsToJudge = 5;

/// How one sensor's readings vary.
struct Variation {
    std::size_t readings = 0;
    std::size_t changes = 0;
    double mean = 0;
    /// Its longest run of equal readings.
    std::size_t runFirst = 0;
    std::size_t runLength = 0;
    double runValue = 0;

    bool leftItsRun() const { return runFirst + runLength < readings; }
};

Variation variationOf(const Channel& channel) {
    const auto& values = channel.values;
    Variation variation{values.size(), 0, channel.total / static_cast<double>(channel.samples)};
    std::size_t first = 0;
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (values[at] != values[first]) {
            ++variation.changes;
            first = at;
        }
        if (at + 1 - first > variation.runLength) {
            variation.runFirst = first;
            variation.runLength = at + 1 - first;
        }
    }
    variation.runValue = values[variation.runFirst];
    return variation;
}

/// All the sensors of one metric.
struct LikeSensors {
    /// In the order of Gauge::channels.
    std::vector<Variation> all;
    std::vector<Variation> varying;
    /// The share of its readings at which the median sensor changes.
    double changeRate = 0;
    double median = 0;
    std::optional<double> medianOfVarying;
};

LikeSensors likeSensorsOf(const Gauge& gauge) {
    LikeSensors like;
    std::vector<double> rates;
    std::vector<double> means;
    std::vector<double> meansOfVarying;
    for (const auto& channel : gauge.channels) {
        const auto& variation = like.all.emplace_back(variationOf(channel));
        means.push_back(variation.mean);
        if (variation.readings < leastReadingsToJudge) {
            continue;
        }
        rates.push_back(static_cast<double>(variation.changes) / static_cast<double>(variation.readings - 1));
        if (variation.changes > 0) {
            like.varying.push_back(variation);
            meansOfVarying.push_back(variation.mean);
        }
    }
    like.changeRate = rates.empty() ? 0 : stats::median(std::move(rates));
    like.median = stats::median(std::move(means));
    if (!meansOfVarying.empty()) {
        like.medianOfVarying = stats::median(std::move(meansOfVarying));
    }
    return like;
}

/// The least and the greatest reading that could be true, in the gauge's unit.
std::pair<double, double> possibleRange(const Gauge& gauge, const LikeSensors& like) {
    if (gauge.kind == SensorKind::power) {
        return {like.median > 0 ? 0 : -HUGE_VAL, HUGE_VAL};
    }
    // The range is wide, as a margin to a limit is a temperature far below zero. A failed read is -128 or
    // 255.
    constexpr double coldest = -120;
    constexpr double hottest = 150;
    const auto change = changeOfUnit("°C", gauge.unit);
    const bool mayBeOtherUnit = gauge.unit.empty() && like.median >= 100;
    return change && !mayBeOtherUnit ? std::pair((*change)(coldest), (*change)(hottest))
                                     : std::pair(-HUGE_VAL, HUGE_VAL);
}

std::optional<StuckSensor> impossibleReadingsOf(const Channel& channel, std::pair<double, double> possible) {
    StuckSensor sensor{StuckSensor::Kind::impossible};
    for (std::size_t at = 0; at < channel.values.size(); ++at) {
        if (const double value = channel.values[at]; value < possible.first || value > possible.second) {
            if (sensor.badReadings++ == 0) {
                sensor.value = value;
                sensor.period.start = (*channel.times)[at];
            }
            sensor.period.end = (*channel.times)[at];
        }
    }
    // A tenth of the readings or fewer are glitches, which the comparison with peers trims away.
    return sensor.badReadings * 10 > channel.values.size() ? std::optional(sensor) : std::nullopt;
}

/// Whether working sensors also rest near this value before they move on, as those of idle memory do.
bool workingSensorsRestAt(const Variation& own, const LikeSensors& like) {
    const auto isNear = [&](double value) {
        return std::abs(value - own.runValue) * 10 <= std::abs(own.runValue);
    };
    std::size_t nearby = 0;
    std::size_t resting = 0;
    for (const auto& other : like.varying) {
        nearby += isNear(other.mean) || isNear(other.runValue) ? 1 : 0;
        resting +=
            isNear(other.runValue) && other.leftItsRun() && other.runLength * 3 >= own.runLength ? 1 : 0;
    }
    return resting >= 2 && resting * 20 >= nearby;
}

/// Whether `value` is a power cap, which working sensors also read exactly, again and again.
bool isPowerCap(const Gauge& gauge, double value, const LikeSensors& like) {
    const auto reaching = std::ranges::count_if(like.varying, [&](const Variation& other) {
        return other.runValue == value && other.runLength >= 3 && other.leftItsRun() && other.mean <= value;
    });
    return gauge.kind == SensorKind::power && reaching >= 2 && reaching * 20 >= std::ssize(like.varying);
}

/// Whether the owner's load is known, and stayed under a tenth of the highest of any component.
bool wasIdle(const Readings& readings, const Channel::Owner& owner, const Period& period) {
    const auto machineOf = [](const Channel& channel) {
        return std::pair(channel.owner.node, channel.owner.site);
    };
    bool known = false;
    for (const auto& gauge : readings.gauges) {
        if (gauge.kind != SensorKind::load || isOfOtherParts(gauge.name)) {
            continue;
        }
        const double idle = std::ranges::max_element(gauge.channels, {}, &Channel::greatest)->greatest / 10;
        for (const auto& load :
             std::ranges::equal_range(gauge.channels, std::pair(owner.node, owner.site), {}, machineOf)) {
            const bool isOwn = load.owner.gpu == owner.gpu || load.owner.gpu.empty() || owner.gpu.empty();
            for (std::size_t at = 0; isOwn && at < load.values.size(); ++at) {
                const bool within = period.has((*load.times)[at]);
                if (within && load.values[at] > idle) {
                    return false;
                }
                known = known || within;
            }
        }
    }
    return known;
}

std::optional<StuckSensor> frozenReadingsOf(const Readings& readings, const Gauge& gauge,
                                            const Channel& channel, const Variation& own,
                                            const LikeSensors& like) {
    const bool throughout = own.changes == 0;
    // A sensor that changes again after its run may only have measured a steady job.
    if (own.leftItsRun() || own.runLength < leastReadingsToJudge || own.runLength * 4 < own.readings ||
        like.varying.size() < (throughout ? 2U : 3U)) {
        return std::nullopt;
    }
    const auto& times = *channel.times;
    StuckSensor sensor{.kind = own.runValue == 0 ? StuckSensor::Kind::zero : StuckSensor::Kind::constant,
                       .value = own.runValue,
                       .period = {times[own.runFirst], times[own.runFirst + own.runLength - 1]},
                       .badReadings = own.runLength};
    if (throughout && own.runValue == 0) {
        return sensor;
    }
    // The longest run is picked from many, so it must have missed more changes to be beyond chance.
    const double leastChangesMissed = throughout ? 8 : 20;
    const bool isStuck = like.changeRate * static_cast<double>(own.runLength - 1) >= leastChangesMissed &&
                         !workingSensorsRestAt(own, like) && !isPowerCap(gauge, own.runValue, like) &&
                         (own.runValue >= like.median || !wasIdle(readings, channel.owner, sensor.period));
    return isStuck ? std::optional(sensor) : std::nullopt;
}

Phrase componentOf(const Readings& readings, const Channel::Owner& owner) {
    auto name = owner.node ? Phrase(readings.snapshot->host(*owner.node)) : readings.sites[owner.site].name;
    if (!owner.gpu.empty()) {
        name += " GPU " + owner.gpu;
    }
    return owner.part.empty() ? name : name + (" " + owner.part);
}

std::string displayReading(double value, const std::string& unit) {
    return formatNumber(value, value == std::round(value) ? 0 : decimalsFor(std::abs(value), 3)) +
           (unit.empty() ? "" : " " + unit);
}

} // namespace

void findStuckSensors(Readings& readings) {
    for (auto& gauge : readings.gauges) {
        if ((gauge.kind != SensorKind::power && gauge.kind != SensorKind::temperature) ||
            gauge.channels.empty()) {
            continue;
        }
        const auto like = likeSensorsOf(gauge);
        const auto possible = possibleRange(gauge, like);
        for (std::size_t at = 0; at < gauge.channels.size(); ++at) {
            auto& channel = gauge.channels[at];
            auto sensor = impossibleReadingsOf(channel, possible);
            sensor = sensor ? sensor : frozenReadingsOf(readings, gauge, channel, like.all[at], like);
            if (!sensor) {
                continue;
            }
            channel.stuck = sensor->period;
            sensor->node = channel.owner.node;
            sensor->component = componentOf(readings, channel.owner);
            sensor->metric = gauge.name;
            sensor->unit = gauge.unit;
            sensor->readings = channel.values.size();
            sensor->usual = like.medianOfVarying;
            sensor->evidence = channel.evidence;
            readings.stuck.push_back(std::move(*sensor));
        }
    }
}

Phrase sentenceOf(const StuckSensor& sensor) {
    const auto value = displayReading(sensor.value, sensor.unit);
    const auto when =
        sensor.badReadings < sensor.readings
            ? fmt::format("in {} of {}, from {}", formatNumber(static_cast<double>(sensor.badReadings), 0),
                          counted(sensor.readings, "reading"), displayTime(sensor.period.start))
            : (sensor.readings == 1 ? "in its one reading" : "in all " + counted(sensor.readings, "reading"));
    const auto start = fmt::format("The {} sensor of ", sensor.metric) + sensor.component;
    switch (sensor.kind) {
    case StuckSensor::Kind::impossible:
        return start + fmt::format(" is bad: it gave an impossible value, such as {}, {}.", value, when);
    case StuckSensor::Kind::zero:
        return start +
               fmt::format(" is stuck, or what it measures is off or absent: it read {} {}, while like "
                           "sensors read about {}.",
                           value, when, displayReading(sensor.usual.value_or(0), sensor.unit));
    case StuckSensor::Kind::constant: break;
    }
    return start + fmt::format(" is stuck: it read {} {}, while like sensors vary.", value, when);
}

Phrase sentenceOf(std::span<const StuckSensor> sensors) {
    constexpr std::size_t mostNamed = 4;
    if (sensors.size() == 1) {
        return sentenceOf(sensors[0]);
    }
    const auto named = mapped(firstOf(sensors, mostNamed), [](const StuckSensor& sensor) {
        return sensor.component +
               fmt::format(" ({} at {})", sensor.metric, displayReading(sensor.value, sensor.unit));
    });
    return counted(sensors.size(), "sensor") +
           " are stuck at one value or give impossible ones: " + listed(named, mostNamed, sensors.size()) +
           ".";
}

} // namespace faultline::telemetry
