#include "core/base/text.h"
#include "core/features/logs/present/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace faultline::logs {
namespace {

constexpr std::string_view nothingOnClock = "No line is on the clock";

std::vector<LegendEntry> severityLegend() {
    return {{Tone::plain, "any line"}, {Tone::warning, "warning"}, {Tone::bad, "error or worse"}};
}

Figure heatFigure(const SelectionPtr& selection, const std::shared_ptr<const HeatMap>& heat,
                  const TimeBins& bins) {
    Figure figure{"Lines by node", *heat, severityLegend()};
    std::get<HeatMap>(figure.body).x = bins.axis();
    figure.explain = [selection, heat, bins](std::uint32_t cell) {
        const auto worst = heat->tones[cell];
        const auto& nodes = heat->rows[cell % heat->rows.size()].nodes;
        return (nodes.empty() ? Phrase("No node") : selection->log().snapshot->list(nodes, 2)) +
               fmt::format(
                   "\n{}\n{}{}", bins.describe(cell / heat->rows.size()), counted(heat->counts[cell], "line"),
                   worst == Tone::plain ? "" : (worst == Tone::bad ? ", with errors" : ", with warnings"));
    };
    return figure;
}

} // namespace

Figure linesOverTime(const TimeBins& bins, const std::vector<LevelCounts>& levels) {
    const double width = secondsOf(bins.to - bins.from) / TimeBins::count;
    // On a log scale, so that one error shows beside a million lines. The worst stand at the bottom.
    Chart chart{bins.axis(), {"Lines", 0.5, 10, Axis::Scale::logCount}};
    for (const auto& entry : severityLegend()) {
        const auto level = chart.series.size();
        auto& series = chart.series.emplace_back(Series{Series::Style::bars, entry.tone, {}, width});
        for (std::uint32_t bin = 0; bin < TimeBins::count; ++bin) {
            const auto& counts = levels[bin];
            const double height =
                std::accumulate(counts.begin() + static_cast<std::ptrdiff_t>(level), counts.end(), 0.0);
            if (counts.at(level) > 0) {
                series.points.push_back({secondsOf(bins.start(bin)) + (width / 2), height, {{}, bin}});
                chart.y.max = std::max(chart.y.max, height * 1.3);
            }
        }
    }
    return {"Lines in each " + displayDuration(bins.width()), std::move(chart), severityLegend(),
            [bins, levels](std::uint32_t bin) {
                const auto [others, warnings, errors] = levels[bin];
                return fmt::format("{}\n{}: {}, {}", bins.describe(bin),
                                   counted(others + warnings + errors, "line"), counted(warnings, "warning"),
                                   counted(errors, "error"));
            }};
}

Figure overview(const SelectionPtr& selection) {
    const auto& backdrop = *selection->backdrop;
    if (!backdrop.bins) {
        return {.title = "Lines over time", .absence = std::string(nothingOnClock)};
    }
    auto figure = linesOverTime(*backdrop.bins, backdrop.counts);
    if (const auto& scope = selection->query.scope; scope.since || scope.until) {
        figure.selected = {secondsOf(selection->bins->from), secondsOf(selection->bins->to)};
    }
    return figure;
}

Figure heatMap(const SelectionPtr& selection) {
    if (!selection->bins || selection->heat.rows.empty()) {
        return {.title = "Lines by node",
                .absence = std::string(selection->bins ? "No line is selected" : nothingOnClock)};
    }
    auto figure = heatFigure(selection, {selection, &selection->heat}, *selection->bins);
    figure.zoomedTo = [selection](const Period& period) {
        const auto bins = TimeBins::around(period);
        return heatFigure(selection, std::make_shared<const HeatMap>(heatIn(*selection, bins)), bins);
    };
    return figure;
}

} // namespace faultline::logs
