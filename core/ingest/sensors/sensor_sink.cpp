#include "core/ingest/sensors/sensor_sink.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/sensors/dcgm_health.h"
#include "core/ingest/tables/quantity.h"

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace {

void sortByTime(Samples& samples) {
    if (std::ranges::is_sorted(samples.times)) {
        return;
    }
    const auto timeAt = [&](std::size_t at) { return samples.times[at]; };
    const auto order = sortedIndexes(samples.times.size(), std::less(), timeAt);
    samples = {mapped(order, timeAt), mapped(order, [&](std::size_t at) { return samples.values[at]; })};
}

std::size_t repeatedStamps(const std::vector<Time>& times) {
    std::size_t count = 0;
    for (std::size_t at = 1; at < times.size(); ++at) {
        count += times[at] == times[at - 1] ? 1 : 0;
    }
    return count;
}

} // namespace

Sensor& SensorSink::sensor(const Owner& owner, const std::string& metric, std::string_view unit,
                           LineNumber line) {
    auto& known = index_[{owner, metric, std::string(unit)}];
    if (known == nullptr) {
        entries_.push_back({owner,
                            {.gpu = owner.gpu,
                             .part = owner.part,
                             .metric = metric,
                             .unit = unit.empty() ? unitInName(metric) : sensorUnit(unit),
                             .evidence = file_->at(line)}});
        known = &entries_.back().sensor;
    }
    return *known;
}

void SensorSink::addCell(Sensor& sensor, Time time, std::string_view cell, DecimalMark mark,
                         LineNumber line) {
    if (const auto plain = mark == DecimalMark::comma ? std::nullopt : parseNumber(cell)) {
        add(sensor, time, *plain);
        return;
    }
    // nvidia-smi writes a missing reading in brackets: [Not Supported].
    if (isMissing(cell) || cell.starts_with('[')) {
        return;
    }
    if (cell == "Active" || cell == "Not Active") {
        add(sensor, time, cell == "Active" ? 1 : 0);
        return;
    }
    if (const auto quantity = parseQuantity(cell, mark)) {
        const auto unit = quantity->unit == sensor.unit ? sensor.unit : sensorUnit(quantity->unit);
        if (const auto change = changeOfUnit(unit, sensor.unit)) {
            sensor.unit = sensor.unit.empty() ? unit : sensor.unit;
            add(sensor, time, (*change)(quantity->value));
            return;
        }
    }
    constexpr std::size_t mostTold = 5;
    if (++unreadCells_ <= mostTold) {
        file_->warn(line, "'{}' under {} is not a number{}, so it counts as a gap", shortened(cell, 40),
                    sensor.metric, sensor.unit.empty() ? "" : " of " + sensor.unit);
    }
}

void SensorSink::finish() {
    std::size_t repeats = 0;
    std::set<std::tuple<NodeId, std::string, std::string>> placed;
    for (auto& [owner, sensor] : entries_) {
        // A node that is named and never reports is still a node.
        const auto node = owner.node.empty() ? std::nullopt : std::optional(file_->node(owner.node));
        for (const auto& [level, group] : owner.places) {
            if (node && placed.emplace(*node, level, group).second) {
                file_->records.placements.push_back({*node, level, group, sensor.evidence});
            }
        }
        dropDcgmBlanks(sensor);
        if (sensor.samples.times.empty()) {
            continue;
        }
        sortByTime(sensor.samples);
        repeats += isDcgmHealthMetric(sensor.metric) ? 0 : repeatedStamps(sensor.samples.times);
        if (node) {
            sensor.node = *node;
            file_->records.telemetry.sensors.push_back(std::move(sensor));
        } else {
            sensor.component = owner.component;
            sensor.places = owner.places;
            file_->records.telemetry.others.push_back(std::move(sensor));
        }
    }
    if (unreadCells_ > 1) {
        file_->warn(0, counted(unreadCells_, "cell") + " in all could not be read");
    }
    if (repeats > 0) {
        file_->warn(0, "in {}, a sensor repeats a time. The readings of one moment count as their mean",
                    counted(repeats, "sample"));
    }
    entries_.clear();
    index_.clear();
}

} // namespace faultline::ingest
