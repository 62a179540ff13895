#pragma once

#include "core/ingest/sensors/sensor_columns.h"
#include "core/ingest/sensors/sensor_sink.h"

namespace faultline::ingest {

/// Turns the rows of one table into samples.
class SensorRows {
public:
    struct Style {
        DecimalMark mark = DecimalMark::point;
        TimeContext clock;
        /// How many cells a whole row has; 0 if that may vary.
        std::size_t width = 0;
        /// The component of a row that names nothing.
        std::string nameless;
    };
    SensorRows(Parse& file, SensorSink& sink, SensorColumns columns, Style style);

    void add(const TableReader::Row& row);

private:
    std::string faultIn(const TableReader::Row& row) const;
    std::optional<Time> timeOf(const TableReader::Row& row);
    std::optional<Time> readTime(const std::string& text);
    /// A sensor for each column of readings. Empty if the row does not say whose they are.
    const std::vector<Sensor*>& sensorsOf(const TableReader::Row& row);
    std::optional<SensorSink::Owner> ownerOf(const TableReader::Row& row) const;

    Parse* file_;
    SensorSink* sink_;
    SensorColumns columns_;
    Style style_;
    std::vector<std::size_t> keyColumns_;

    // Caches, since millions of rows share only thousands of owners and times.
    std::string key_;
    std::unordered_map<std::string, std::vector<Sensor*>> sensors_;
    std::unordered_map<std::string, std::optional<Time>> times_;
    const std::pair<const std::string, std::optional<Time>>* lastTime_ = nullptr;
    /// The length of the last cell of the row before.
    std::size_t lastCellSize_ = 0;
};

} // namespace faultline::ingest
