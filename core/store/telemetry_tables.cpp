#include "core/store/telemetry_tables.h"

#include "core/base/json.h"
#include "core/base/parallel.h"
#include "core/store/record_tables.h"
#include "core/store/sample_packing.h"

#include <algorithm>
#include <numeric>

namespace faultline::store {

void writeTelemetry(Database& database, SourceId source, const Records& records) {
    std::vector<const Sensor*> all;
    for (const auto* list : {&records.telemetry.sensors, &records.telemetry.others}) {
        std::ranges::transform(*list, std::back_inserter(all), [](const Sensor& sensor) { return &sensor; });
    }
    std::vector<std::vector<std::string>> chunks(all.size());
    // Starting threads would take longer than packing one node's dump.
    constexpr std::size_t sensorsPerTask = 128;
    parallelFor((all.size() + sensorsPerTask - 1) / sensorsPerTask, [&](std::size_t task) {
        for (auto at = task * sensorsPerTask; at < std::min(all.size(), (task + 1) * sensorsPerTask); ++at) {
            chunks[at] = packSamples(all[at]->samples);
        }
    });
    for (std::size_t position = 0; position < all.size(); ++position) {
        const auto& sensor = *all[position];
        const auto& [times, values] = sensor.samples;
        const bool isNode = position < records.telemetry.sensors.size();
        const auto [least, greatest] = std::ranges::minmax(values);
        database.run(
            "INSERT INTO sensor VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", source, position,
            sensor.evidence.line, isNode ? records.hosts[indexOf(sensor.node)] : sensor.component, isNode,
            toJson(Value::Record(sensor.places.begin(), sensor.places.end())), sensor.gpu, sensor.part,
            sensor.metric, sensor.unit, times.size(), times.front(), times.back(), least,
            std::reduce(values.begin(), values.end()) / static_cast<double>(values.size()), greatest);
        for (std::size_t chunk = 0; chunk < chunks[position].size(); ++chunk) {
            database.run("INSERT INTO sample_chunk VALUES (?, ?, ?, ?)", source, position, chunk,
                         Blob{chunks[position][chunk]});
        }
    }
}

void readTelemetry(Database& database, RecordBuilder& out) {
    for (auto row = publishedRows(database, "sensor"); row.step();) {
        Sensor sensor{.gpu = row.text(6),
                      .part = row.text(7),
                      .metric = row.text(8),
                      .unit = row.text(9),
                      .evidence = {row.get<SourceId>(0), row.get<LineNumber>(2)},
                      .position = row.get<std::uint32_t>(1),
                      .count = row.get<std::uint64_t>(10)};
        if (row.get<bool>(4)) {
            sensor.node = out.node(row.view(3));
            out.records.telemetry.sensors.push_back(std::move(sensor));
            continue;
        }
        sensor.component = row.text(3);
        const auto places = parseJson(row.view(5));
        for (const auto& [level, group] : places.fields()) {
            sensor.places[level] = group.text();
        }
        out.records.telemetry.others.push_back(std::move(sensor));
    }
}

} // namespace faultline::store
