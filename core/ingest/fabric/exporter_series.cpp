#include "core/ingest/fabric/exporter_series.h"

#include "core/base/ranges.h"
#include "core/ingest/fabric/port_sensors.h"
#include "core/ingest/sensors/sensor_sink.h"

namespace faultline::ingest::fabric {
namespace {

std::string_view valueOfLabel(const ExporterSeries::Labels& labels, std::string_view name) {
    const auto found = labels.find(name);
    return found == labels.end() ? std::string_view() : found->second;
}

} // namespace

bool ExporterSeries::isOwn(std::string_view metric, const Labels& labels) {
    return metric.starts_with("infiniband_") && (labels.contains("guid") || labels.contains("local_guid"));
}

/// `names` are those of the labels of its GUID, its number, its device's description and its LID.
std::optional<Listing::Port> ExporterSeries::portOf(const Labels& labels,
                                                    const std::array<std::string_view, 4>& names,
                                                    std::optional<Kind> kind, LineNumber line) {
    SubnetBuilder::Mention mention{.kind = kind,
                                   .description = valueOfLabel(labels, names[2]),
                                   .portGuid = guidIn(valueOfLabel(labels, names[0]))};
    if (mention.portGuid == 0) {
        return std::nullopt;
    }
    auto lid = valueOfLabel(labels, names[3]);
    takeLid(lid, mention.lid);
    Listing::Port port{run_->device({mention.portGuid, 0}, mention, line)};
    auto number = valueOfLabel(labels, names[1]);
    takePortNumber(number, port.number);
    return port;
}

void ExporterSeries::add(std::string_view metric, const Labels& labels, const Samples& samples,
                         LineNumber line) {
    const auto counter = counterNamed(metric);
    if (samples.times.empty() || (!counter && !metric.ends_with("_info"))) {
        return;
    }
    if (!run_) {
        run_.emplace(*file_, Listing::Tool::exporter, std::nullopt, line);
    }
    if (samples.times.back() != undated) {
        const auto latest = std::optional(samples.times.back());
        run_->listing.time = series_.empty() ? latest : std::max(run_->listing.time, latest);
    }
    const bool isSwitch =
        metric.starts_with("infiniband_switch_") || valueOfLabel(labels, "component") == "switch";
    const auto kind = isSwitch ? Kind::networkSwitch : Kind::adapter;
    std::optional<Listing::Port> port;
    std::optional<Listing::Port> peer;
    if (labels.contains("local_guid")) {
        port = portOf(labels, {"local_guid", "local_port", "local_name", ""}, kind, line);
        peer = portOf(labels, {"remote_guid", "remote_port", "remote_name", ""}, {}, line);
    } else {
        port = portOf(labels, {"guid", "port", isSwitch ? "switch" : "hca", "lid"}, kind, line);
        peer =
            portOf(labels, {"uplink_guid", "uplink_port", "uplink", "uplink_lid"},
                   valueOfLabel(labels, "uplink_type") == "SW" ? Kind::networkSwitch : Kind::adapter, line);
    }
    if (port && peer) {
        run_->link({.port = *port, .peer = peer, .line = shortLine(line)});
    }
    if (port && counter) {
        auto& [all, lastLine] = series_[{*port, *counter}];
        append(all.times, samples.times);
        append(all.values, samples.values);
        lastLine = line;
    }
}

void ExporterSeries::finish() {
    if (!run_) {
        return;
    }
    for (const auto& [key, series] : series_) {
        addCountsOfSeries(run_->listing,
                          {.port = key.first, .counter = key.second, .line = shortLine(series.second)},
                          series.first);
    }
    run_->finish();
}

} // namespace faultline::ingest::fabric
