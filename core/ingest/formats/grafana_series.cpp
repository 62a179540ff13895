// The CSV that Grafana saves of a panel of Prometheus's series: a column of times, and a column for each
// series.
//   "Time","DCGM_FI_DEV_GPU_TEMP{Hostname=""n1"", gpu=""0""}",...
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/sensors/labelled_series.h"
#include "core/ingest/sensors/sensor_origin.h"
#include "core/ingest/sensors/series_name.h"
#include "core/ingest/tables/quantity.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace grafana_series {
namespace {

/// It captures the delimiter. Grafana's option for Excel puts "sep=," before it.
const RE2& headerStart() {
    static const RE2 start(R"re(^"?Time"?([,;\t])"[\w:]*\{\w+="")re");
    return start;
}

bool detect(const Sample& sample) {
    const auto text = sample.text();
    return RE2::PartialMatch(text.substr(text.starts_with("sep=") ? text.find('\n') + 1 : 0), headerStart());
}

std::vector<LabelledSeries::Series> seriesUnder(Parse& file, std::span<const std::string> headings,
                                                LineNumber line) {
    std::vector<LabelledSeries::Series> all;
    for (std::string_view heading : headings) {
        auto name = takeSeriesName(heading);
        if (!name || name->labels.empty()) {
            file.refuse(line, "the heading '{}' is not a series with its labels", shortened(heading, 60));
        }
        auto metric = name->labels.contains("__name__") ? name->labels.at("__name__") : name->metric;
        all.push_back({metric.empty() ? metricInPath(file.source()) : metric, std::move(name->labels), line});
    }
    return all;
}

void addRow(Parse& file, std::span<LabelledSeries::Series> all, std::span<const std::string> cells,
            Time time) {
    for (std::size_t at = 0; at < all.size(); ++at) {
        const auto& cell = cells[at];
        if (isMissing(cell)) {
            continue;
        }
        // Formatted data has units, and Grafana scales them: 900 W, but 1.1 kW.
        const auto quantity = parseQuantity(cell, DecimalMark::point);
        const auto unit = quantity ? sensorUnit(quantity->unit) : "";
        const auto wanted = unit.empty() ? "" : unitInName(all[at].metric);
        const auto change = changeOfUnit(unit, wanted);
        if (!quantity || !change || (wanted.empty() && !unit.empty())) {
            file.refuse(file.lines().count(),
                        "'{}' is not a plain number of {}. Save it from Grafana with “Formatted data” off",
                        shortened(cell, 40), all[at].metric);
        }
        all[at].samples.times.push_back(time);
        all[at].samples.values.push_back((*change)(quantity->value));
    }
}

void parse(Parse& file) {
    const auto clock = file.options().timeContext();
    std::vector<LabelledSeries::Series> all;
    std::vector<std::string> cells;
    std::string delimiter;
    while (const auto line = file.lines().next()) {
        if (all.empty() && RE2::PartialMatch(line->text, headerStart(), &delimiter)) {
            splitCells(line->text, delimiter[0], cells);
            all = seriesUnder(file, std::span(cells).subspan(1), line->number);
        } else if (!all.empty() && !trim(line->text).empty()) {
            splitCells(line->text, delimiter[0], cells);
            if (const auto time = parseTime(cells[0], clock); time && cells.size() == all.size() + 1) {
                file.checkZoneOf(cells[0]);
                addRow(file, all, std::span(cells).subspan(1), *time);
            } else {
                file.skip(line->number, "the row is not a time and " + counted(all.size(), "value"));
            }
        }
    }
    LabelledSeries out(file);
    std::ranges::for_each(all, [&](auto& series) { out.add(std::move(series), ""); });
    out.finish();
}

} // namespace
} // namespace grafana_series

const Format grafanaSeriesFormat{"grafana-series", "series that were saved from Grafana as CSV",
                                 grafana_series::detect, grafana_series::parse};

} // namespace faultline::ingest
