#include "core/ingest/sensors/sensor_origin.h"

#include "core/ingest/fabric/port_sensors.h"
#include "core/ingest/logs/host_in_path.h"
#include "core/ingest/sensors/dcgm_health.h"
#include "core/ingest/sensors/sensor_sink.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

void dateSensors(Source& source, Records& records, const Origin& origin) {
    for (auto* list : {&records.telemetry.sensors, &records.telemetry.others}) {
        for (auto& sensor : *list) {
            auto& times = sensor.samples.times;
            if (times.front() != undated) {
                continue;
            }
            if (!source.date) {
                source.date = origin.modified.value_or(source.imported);
                source.warnings.push_back(fmt::format(
                    "{}: it gives no time, so it was dated {}, when it was written. A date in its "
                    "name would count instead",
                    source.path, displayTime(*source.date)));
            }
            // Samples before the file's first timestamp must stay before it.
            const auto dated = std::ranges::upper_bound(times, undated);
            std::fill(times.begin(), dated,
                      dated == times.end() ? *source.date : std::min(*source.date, *dated));
        }
    }
}

void findNodeOfSensors(Source& source, Records& records, const Origin& origin) {
    auto& others = records.telemetry.others;
    const auto nameless = std::ranges::stable_partition(others, [](const Sensor& sensor) {
        return !sensor.component.empty() && sensor.component != unnamedNode;
    });
    if (nameless.empty()) {
        return;
    }
    source.host = source.options.host;
    if (source.host.empty()) {
        // Only the path inside the user's input is searched, since the file may well be about no node.
        source.host = origin.pathHost.value_or(hostInPath(fmt::format("/{}", origin.innerPath()), 0));
        const bool ofOneNode = nameless.front().component == unnamedNode;
        source.warnings.push_back(
            fmt::format("{}: it names no node, and was taken for {}. --host names {}", source.path,
                        !source.host.empty() ? source.host + "'s by its path"
                                             : (ofOneNode ? "a machine of its own" : "the whole system's"),
                        source.host.empty() ? "one" : "another"));
    }
    if (source.host.empty()) {
        return;
    }
    for (auto& sensor : nameless) {
        sensor.node = idAt<NodeId>(records.hosts.size());
        records.telemetry.sensors.push_back(std::move(sensor));
    }
    for (auto& result : records.checks) {
        result.node = result.node == noNode ? idAt<NodeId>(records.hosts.size()) : result.node;
    }
    for (auto& each : records.attributes) {
        each.of.node = each.of.node == noNode ? idAt<NodeId>(records.hosts.size()) : each.of.node;
    }
    records.hosts.push_back(source.host);
    others.erase(nameless.begin(), nameless.end());
}

} // namespace

void settleSensors(Source& source, Records& records, const Origin& origin) {
    findNodeOfSensors(source, records, origin);
    judgeDcgmHealth(source, records);
    dateSensors(source, records, origin);
    listPortSensors(records);
    for (auto& sensor : records.telemetry.others) {
        if (sensor.component == unnamedNode) {
            sensor.component = source.name();
            sensor.places = {{"component", sensor.component}};
        }
    }
}

std::string metricInPath(const Source& source) {
    static const RE2 endings(R"((?:[-_.]20\d\d-?\d\d-?\d\d[-_T\d]*)?(?:\.[A-Za-z]\w{0,4})*$)");
    std::string name(source.name());
    RE2::Replace(&name, endings, "");
    return name.empty() || name == "-" ? "value" : name;
}

} // namespace faultline::ingest
