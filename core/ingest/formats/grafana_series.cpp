// The CSV that Grafana saves of a panel of Prometheus's series: a column of times, and a column for each
// series.
//   "Time","DCGM_FI_DEV_GPU_TEMP{Hostname=""n1"", gpu=""0""}",...
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/sensors/labelled_series.h"
#include "core/ingest/sensors/sensor_origin.h"
#include "core/ingest/sensors/series_name.h"
#include "core/ingest/tables/column_roles.h"
#include "core/ingest/tables/quantity.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace grafana_series {
namespace {

struct Header {
    char delimiter = ',';
    std::vector<std::string> headings;
    std::size_t timeColumn = 0;
};

/// Absent unless the line has a heading Time, and one with labels.
std::optional<Header> headerIn(std::string_view line) {
    static const RE2 labelled(R"re("[\w:]*\{\w+="")re");
    if (!contains(line, "=\"\"") || !RE2::PartialMatch(line, labelled)) {
        return std::nullopt;
    }
    for (const char delimiter : {',', ';', '\t'}) {
        Header header{delimiter};
        splitCells(line, delimiter, header.headings);
        const auto time = std::ranges::find_if(
            header.headings, [](const std::string& cell) { return equalsIgnoringCase(cell, "time"); });
        if (time != header.headings.end()) {
            header.timeColumn = static_cast<std::size_t>(time - header.headings.begin());
            return header;
        }
    }
    return std::nullopt;
}

bool detect(const Sample& sample) {
    return contains(sample.text(), "=\"\"") &&
           std::ranges::any_of(sample.lines(),
                               [](const std::string& line) { return headerIn(line).has_value(); });
}

/// By the number of the column.
using Columns = std::map<std::size_t, LabelledSeries::Series>;

Columns seriesUnder(Parse& file, const Header& header, LineNumber line) {
    Columns columns;
    for (std::size_t at = 0; at < header.headings.size(); ++at) {
        std::string_view heading = header.headings[at];
        if (at == header.timeColumn || heading.empty()) {
            continue;
        }
        auto name = takeSeriesName(heading);
        if (!name || name->labels.empty()) {
            file.warn(line, "the column '{}' is left out, since its heading is no series with labels",
                      shortened(header.headings[at], 60));
            continue;
        }
        auto metric = name->labels.contains("__name__") ? name->labels.at("__name__") : name->metric;
        columns[at] = {metric.empty() ? metricInPath(file.source()) : metric, std::move(name->labels), line};
    }
    return columns;
}

DecimalMark markOfValues(Parse& file, const Header& header, LineNumber headerLine, const Columns& columns) {
    const auto& lines = file.sample().lines();
    std::deque<TableReader::Row> rows;
    for (auto line = headerLine + 1; line <= lines.size(); ++line) {
        splitCells(lines[line - 1], header.delimiter, rows.emplace_back(TableReader::Row{line}).cells);
    }
    return decimalMarkFor(file, {.delimiter = header.delimiter}, rows,
                          mapped(columns, [](const auto& column) { return column.first; }));
}

void addSample(Parse& file, LabelledSeries::Series& series, Time time, const Quantity& quantity) {
    // Formatted data has units, and Grafana scales them: 900 W, but 1.1 kW.
    const auto unit = sensorUnit(quantity.unit);
    const auto wanted = unit.empty() ? "" : unitInName(series.metric);
    const auto change = changeOfUnit(unit, wanted);
    if (!change || (wanted.empty() && !unit.empty())) {
        file.refuse(file.lines().count(),
                    "a value of {} has the unit '{}'. Save it from Grafana with “Formatted data” off",
                    series.metric, shortened(quantity.unit, 40));
    }
    series.samples.times.push_back(time);
    series.samples.values.push_back((*change)(quantity.value));
}

void addRow(Parse& file, DecimalMark mark, Columns& columns, std::span<const std::string> cells, Time time) {
    std::string unreadable;
    for (auto& [at, series] : columns) {
        const auto& cell = cells[at];
        if (isMissing(cell)) {
            continue;
        }
        if (const auto quantity = parseQuantity(cell, mark)) {
            addSample(file, series, time, *quantity);
        } else {
            unreadable = cell;
        }
    }
    if (!unreadable.empty()) {
        file.skip(file.lines().count(), fmt::format("'{}' is not a number; the row's other values were read",
                                                    shortened(unreadable, 40)));
    }
}

void parse(Parse& file) {
    const auto clock = file.options().timeContext();
    std::optional<Header> header;
    Columns columns;
    auto mark = DecimalMark::point;
    std::vector<std::string> cells;
    while (const auto line = file.lines().next()) {
        if (!header) {
            header = headerIn(line->text);
            if (header) {
                columns = seriesUnder(file, *header, line->number);
                mark = markOfValues(file, *header, line->number, columns);
            }
            continue;
        }
        splitCells(line->text, header->delimiter, cells);
        if (std::ranges::all_of(cells, &std::string::empty)) {
            continue;
        }
        const auto time = cells.size() == header->headings.size()
                              ? parseTime(cells[header->timeColumn], clock)
                              : std::nullopt;
        if (time) {
            file.checkZoneOf(cells[header->timeColumn]);
            addRow(file, mark, columns, cells, *time);
        } else {
            file.skip(line->number,
                      "the row is not a time and " + counted(header->headings.size() - 1, "value"));
        }
    }
    LabelledSeries out(file);
    std::ranges::for_each(columns, [&](auto& column) { out.add(std::move(column.second), ""); });
    out.finish();
}

} // namespace
} // namespace grafana_series

const Format grafanaSeriesFormat{"grafana-series", "series that were saved from Grafana as CSV",
                                 grafana_series::detect, grafana_series::parse};

} // namespace faultline::ingest
