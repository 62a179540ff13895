#include "core/ingest/fabric/port_sensors.h"

#include "core/base/text.h"
#include "core/cluster/record_builder.h"
#include "core/ingest/fabric/fields.h"
#include "core/ingest/sensors/sensor_sink.h"

namespace faultline::ingest {
namespace fabric::port_sensors {
namespace {

constexpr std::string_view stateMetric = "node_infiniband_state_id";

/// A sensor's part is its labels, "device=mlx5_0,port=1", or the cell of a table that names its adapter.
std::string_view labelIn(std::string_view part, std::string_view name) {
    for (auto pair : split(part, ',')) {
        if (pair.starts_with(name) && pair.substr(name.size()).starts_with('=')) {
            return pair.substr(name.size() + 1);
        }
    }
    return name == "device" && !contains(part, "=") ? part : "";
}

class Lister {
public:
    explicit Lister(RecordBuilder& out) : out_(&out) {}

    void add(const Sensor& sensor, NodeId node) {
        if (sensor.metric != metric_) {
            metric_ = sensor.metric;
            counter_ = counterNamed(metric_);
        }
        const auto& [times, values] = sensor.samples;
        const auto line = shortLine(sensor.evidence.line);
        if (counter_) {
            addCountsOfSeries(listing_, {.port = portOf(sensor, node), .counter = *counter_, .line = line},
                              sensor.samples);
        } else if (metric_ == stateMetric) {
            // 1 is down, and 4 is active.
            const auto ifUp = values.back() >= 4 ? State::active : State::idle;
            listing_.links.push_back({.port = portOf(sensor, node),
                                      .state = values.back() <= 1 ? State::down : ifUp,
                                      .line = line});
        } else if (metric_ == adapterInfoMetric) {
            out_->describe({Kind::adapter, node, out_->text(labelIn(sensor.part, "device"))},
                           {{Attribute::model, labelIn(sensor.part, "hca_type")},
                            {Attribute::firmware, labelIn(sensor.part, "firmware_version")}},
                           times.back(), sensor.evidence);
        }
    }

    void finish() {
        if (!listing_.devices.empty()) {
            out_->records.fabric.push_back(std::move(listing_));
        }
    }

private:
    Listing::Port portOf(const Sensor& sensor, NodeId node) {
        if (listing_.devices.empty()) {
            listing_.evidence = sensor.evidence;
        }
        listing_.time = std::max(listing_.time, std::optional(sensor.samples.times.back()));
        const Subject adapter{Kind::adapter, node, out_->text(labelIn(sensor.part, "device"))};
        const auto [entry, isNew] =
            devices_.try_emplace(adapter, static_cast<std::uint32_t>(listing_.devices.size()));
        if (isNew) {
            listing_.devices.push_back({.subject = adapter, .line = shortLine(sensor.evidence.line)});
        }
        Listing::Port port{entry->second, 1};
        auto number = labelIn(sensor.part, "port");
        takePortNumber(number, port.number);
        return port;
    }

    RecordBuilder* out_;
    Listing listing_{.tool = Listing::Tool::exporter};
    std::map<Subject, std::uint32_t> devices_;
    std::string_view metric_;
    std::optional<PortCounter> counter_;
};

} // namespace
} // namespace fabric::port_sensors

void listPortSensors(Records& records) {
    if (records.telemetry.empty()) {
        return;
    }
    RecordBuilder out;
    out.records = std::move(records);
    auto& [ofNodes, others] = out.records.telemetry;
    fabric::port_sensors::Lister lister(out);
    std::ranges::for_each(ofNodes, [&](const Sensor& sensor) { lister.add(sensor, sensor.node); });
    for (const auto& sensor : others) {
        if (sensor.component.empty() || sensor.component == unnamedNode) {
            lister.add(sensor, noNode);
        }
    }
    lister.finish();
    for (auto* list : {&ofNodes, &others}) {
        std::erase_if(*list, [](const Sensor& sensor) { return sensor.metric == adapterInfoMetric; });
    }
    records = std::move(out.records);
}

void addCountsOfSeries(FabricListing& listing, FabricListing::Count count, const Samples& samples) {
    const auto& [times, values] = samples;
    fabric::addCount(listing, {.port = count.port, .counter = count.counter});
    if (std::ranges::none_of(values, [](double value) { return value > 0; })) {
        return;
    }
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (at == 0 || at + 1 == values.size() || values[at] != values[at - 1] ||
            values[at] != values[at + 1]) {
            count.value = std::max(values[at], 0.0);
            count.time = times[at] == undated ? std::nullopt : std::optional(times[at]);
            listing.counts.push_back(count);
        }
    }
}

} // namespace faultline::ingest
