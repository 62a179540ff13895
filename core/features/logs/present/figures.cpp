#include "core/base/text.h"
#include "core/features/logs/present/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace faultline::logs {
namespace {

constexpr std::string_view nothingOnClock = "No line is on the clock";

Axis timeAxis(const TimeBins& bins) {
    return {"Time (UTC)", secondsOf(bins.from), secondsOf(bins.to), Axis::Scale::time};
}

std::string stretchOf(const TimeBins& bins, std::size_t bin) {
    return fmt::format("{} from {}", displayDuration(bins.width()), displayTime(bins.start(bin)));
}

std::vector<LegendEntry> severityLegend() {
    return {{Tone::good, "any line"}, {Tone::warning, "warning"}, {Tone::bad, "error or worse"}};
}

} // namespace

Figure overview(const SelectionPtr& selection) {
    const auto backdrop = selection->backdrop;
    if (!backdrop->bins) {
        return {.title = "Lines over time", .absence = std::string(nothingOnClock)};
    }
    const auto& bins = *backdrop->bins;
    const double width = std::chrono::duration<double>(bins.to - bins.from).count() / TimeBins::count;
    // On a log scale, so that one error shows beside a million lines. The worst stand at the bottom.
    Chart chart{timeAxis(bins), {"Lines", 0.5, 10, Axis::Scale::logCount}};
    for (const auto tone : {Tone::good, Tone::warning, Tone::bad}) {
        const auto level = chart.series.size();
        auto& series = chart.series.emplace_back(Series{Series::Style::bars, tone, {}, width});
        for (std::uint32_t bin = 0; bin < TimeBins::count; ++bin) {
            const auto& counts = backdrop->counts[bin];
            const double height =
                std::accumulate(counts.begin() + static_cast<std::ptrdiff_t>(level), counts.end(), 0.0);
            if (counts.at(level) > 0) {
                series.points.push_back({secondsOf(bins.start(bin)) + (width / 2), height, {{}, bin}});
                chart.y.max = std::max(chart.y.max, height * 1.3);
            }
        }
    }
    Figure figure{"Lines in each " + displayDuration(bins.width()), std::move(chart), severityLegend(),
                  [backdrop](std::uint32_t bin) {
                      const auto [others, warnings, errors] = backdrop->counts[bin];
                      return fmt::format("{}\n{}: {}, {}", stretchOf(*backdrop->bins, bin),
                                         counted(others + warnings + errors, "line"),
                                         counted(warnings, "warning"), counted(errors, "error"));
                  }};
    if (const auto& scope = selection->query.scope; scope.since || scope.until) {
        figure.selected = {secondsOf(selection->bins->from), secondsOf(selection->bins->to)};
    }
    return figure;
}

Figure heatMap(const SelectionPtr& selection) {
    Figure figure{"Lines by node", selection->heat, severityLegend()};
    if (!selection->bins || selection->heat.rows.empty()) {
        figure.absence = selection->bins ? "No line is selected" : nothingOnClock;
        return figure;
    }
    std::get<HeatMap>(figure.body).x = timeAxis(*selection->bins);
    figure.explain = [selection](std::uint32_t cell) {
        const auto& heat = selection->heat;
        const auto worst = heat.tones[cell];
        const auto& nodes = heat.rows[cell % heat.rows.size()].nodes;
        return (nodes.empty() ? Phrase("No node") : selection->log().snapshot->list(nodes, 2)) +
               fmt::format("\n{}\n{}{}", stretchOf(*selection->bins, cell / heat.rows.size()),
                           counted(heat.counts[cell], "line"),
                           worst == Tone::good ? ""
                                               : (worst == Tone::bad ? ", with errors" : ", with warnings"));
    };
    return figure;
}

} // namespace faultline::logs
