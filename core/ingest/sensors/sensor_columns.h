#pragma once

#include "core/ingest/tables/column_roles.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace faultline::ingest {

/// Which columns of a table of sensors hold what.
struct SensorColumns {
    struct Reading {
        std::size_t column = 0;
        /// Empty if another column, or the file, names it.
        std::string metric;
        std::string unit;
        /// Set if the heading names them.
        std::string component;
        std::string gpu;
    };

    Field time, node, component, gpu, metric, unit;
    std::vector<Field> parts;
    std::map<std::string, Field> levels;
    std::vector<Reading> readings;
    /// The headings of the columns that have data and no role.
    std::vector<std::string> unused;

    /// The columns that identify a row's sensor: its owner, its metric and its unit.
    std::vector<std::size_t> keyColumns() const;
    bool isWide() const;
};

/// From `--map` if that fits the table, else from the headings and the first rows.
SensorColumns findSensorColumns(const std::vector<std::string>& headings,
                                const std::deque<TableReader::Row>& rows, const ReadOptions& options);

/// Whether a heading, or a cell of the first rows, names one of DCGM's health metrics.
bool holdsDcgmHealth(const std::vector<std::string>& headings, const std::deque<TableReader::Row>& rows);

/// "power.draw [W]" as a metric and its unit.
SensorColumns::Reading readingUnder(std::size_t column, std::string_view heading);

/// A heading that names a node and a metric, as "cpu-23-1|power" and "10.101.2.24-CPU1_Temp" do.
struct WideHeading {
    /// Empty for a column that is of no node.
    std::string component;
    /// Empty if the heading is a node's name alone.
    std::string metric;
};

/// Splits each heading at the separator that leaves the fewest names. Absent if they name no nodes.
std::optional<std::vector<WideHeading>> splitWideHeader(std::span<const std::string> headings);

} // namespace faultline::ingest
