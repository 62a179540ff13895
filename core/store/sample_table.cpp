#include "core/store/sample_table.h"

#include <algorithm>

namespace faultline::store {
namespace {

class SampleCursor {
public:
    explicit SampleCursor(CaseFile& file) : file_(&file) {
        auto [sources, records] = file.contents();
        for (const auto& source : sources) {
            paths_[source.id] = source.path;
        }
        sensors_ = std::move(records.telemetry.sensors);
        for (auto& sensor : sensors_) {
            sensor.component = records.hosts[indexOf(sensor.node)];
        }
        std::ranges::move(records.telemetry.others, std::back_inserter(sensors_));
        for (const auto& sensor : sensors_) {
            starts_.push_back(starts_.back() + sensor.count);
        }
    }

    std::size_t rows() const { return starts_.back(); }
    const Sensor& sensor(std::size_t row) const { return sensors_[sensorAt(row)]; }
    const std::string& path(std::size_t row) const { return paths_.at(sensor(row).evidence.source); }

    std::pair<Time, double> sample(std::size_t row) {
        const auto at = sensorAt(row);
        if (unpacked_ != at) {
            samples_ = file_->samples(sensors_[at]);
            unpacked_ = at;
        }
        return {samples_.times[row - starts_[at]], samples_.values[row - starts_[at]]};
    }

private:
    std::size_t sensorAt(std::size_t row) const {
        return static_cast<std::size_t>(std::ranges::upper_bound(starts_, row) - starts_.begin()) - 1;
    }

    CaseFile* file_;
    std::map<SourceId, std::string> paths_;
    std::vector<Sensor> sensors_;
    std::vector<std::size_t> starts_ = {0};
    std::optional<std::size_t> unpacked_;
    Samples samples_;
};

Table samplesOfCase(CaseFile& file) {
    const auto cursor = std::make_shared<SampleCursor>(file);
    const auto ofSensor = [cursor](std::string key, std::string Sensor::* field) {
        return Column{std::move(key), "",
                      [cursor, field](std::size_t row) { return textOrNull(cursor->sensor(row).*field); }};
    };
    return {
        "",
        cursor->rows(),
        {{"time", "", [cursor](std::size_t row) { return Value(cursor->sample(row).first); }},
         {"time_us", "", [cursor](std::size_t row) { return Value(microsOf(cursor->sample(row).first)); }},
         ofSensor("component", &Sensor::component),
         ofSensor("gpu", &Sensor::gpu),
         ofSensor("part", &Sensor::part),
         ofSensor("metric", &Sensor::metric),
         ofSensor("unit", &Sensor::unit),
         {"value", "", [cursor](std::size_t row) { return Value(cursor->sample(row).second); }},
         {"source", "", [cursor](std::size_t row) { return Value(cursor->path(row)); }}}};
}

} // namespace

DerivedTable sampleTable(CaseFile& file) {
    return {"samples",
            {"time TEXT COLLATE moment", "time_us INTEGER", "component TEXT", "gpu TEXT", "part TEXT",
             "metric TEXT", "value REAL", "unit TEXT", "source TEXT"},
            [&file] { return samplesOfCase(file); }};
}

} // namespace faultline::store
