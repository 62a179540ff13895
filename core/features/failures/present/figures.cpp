#include "core/features/failures/present/figures.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/present/node_rows.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::failures {

Axis axisOver(const Period& period) {
    return {"Time (UTC)", secondsOf(period.start),
            secondsOf(std::max(period.end, period.start + std::chrono::seconds(1))), Axis::Scale::time};
}

Figure room(const ReliabilityPtr& reliability) {
    const auto& snapshot = reliability->snapshot();
    // Absent for a node that is not selected, or that has no failure but may have had unseen ones.
    auto counts = std::make_shared<std::vector<std::optional<std::uint32_t>>>(snapshot.nodeCount());
    for (const auto node : reliability->population) {
        if (reliability->outages->showsEveryOutageOf(node)) {
            (*counts)[indexOf(node)] = 0;
        }
    }
    std::uint32_t most = 1;
    for (const auto at : reliability->failures) {
        auto& count = (*counts)[indexOf(reliability->outage(at).node)];
        count = count.value_or(0) + 1;
        most = std::max(most, *count);
    }
    const auto cellOf = [&](NodeId node) {
        const auto count = (*counts)[indexOf(node)];
        const Item item{node, static_cast<std::uint32_t>(node)};
        return count > 0U
                   ? Cell{Tone::bad, item, *count, static_cast<float>(*count) / static_cast<float>(most)}
                   : Cell{count ? Tone::good : Tone::unknown, item};
    };
    return {snapshot.topology().rackLevel() ? "Failures by rack and slot" : "Failures by node (no topology)",
            roomMap(snapshot, cellOf),
            {{Tone::bad, most > 1 ? fmt::format("1 to {}", most) : "failed"},
             {Tone::good, "none"},
             {Tone::unknown, "cannot tell"}},
            [reliability, counts](std::uint32_t node) {
                const auto count = (*counts)[node];
                return Phrase(reliability->snapshot().host(idAt<NodeId>(node))) + ": " +
                       (count ? counted(*count, "failure") : "cannot tell, or outside the selection");
            }};
}

Figure withFailures(Figure overview, const Outages& outages, const Scope& scope) {
    constexpr std::size_t bins = 120;
    const ScopeFilter filter(scope, outages.snapshot());
    const auto starts = mappedIfPresent(outages.all, [&](const Outage& outage) {
        return outages.isFailure(outage) && filter.has(outage.node) ? std::optional(outage.start)
                                                                    : std::nullopt;
    });
    const bool hasLines = !overview.title.empty() && overview.absence.empty();
    if (!outages.span || (starts.empty() && (hasLines || outages.all.empty()))) {
        return overview;
    }
    if (!hasLines) {
        overview = {"", Chart{axisOver(*outages.span), {"Failures", 0.5, 10, Axis::Scale::logCount}}};
    }
    auto& chart = std::get<Chart>(overview.body);
    // Records may reach further than the logs.
    chart.x.min = std::min(chart.x.min, starts.empty() ? chart.x.min : secondsOf(starts.front()));
    chart.x.max = std::max(chart.x.max, starts.empty() ? chart.x.max : secondsOf(starts.back()));
    const double width = (chart.x.max - chart.x.min) / bins;
    std::vector<std::size_t> counts(bins);
    std::ranges::for_each(starts, [&](Time start) {
        ++counts[std::min(static_cast<std::size_t>((secondsOf(start) - chart.x.min) / width), bins - 1)];
    });

    // Greater than any key that the overview of the logs uses.
    constexpr std::uint32_t firstKey = 1U << 16U;
    auto& series = chart.series.emplace_back(
        Series{hasLines ? Series::Style::points : Series::Style::bars, Tone::notice, {}, width});
    for (std::uint32_t bin = 0; bin < bins; ++bin) {
        if (const auto count = static_cast<double>(counts[bin]); count > 0) {
            series.points.push_back({chart.x.min + ((bin + 0.5) * width), count, {{}, firstKey + bin}});
            chart.y.max = std::max(chart.y.max, count * 1.3);
        }
    }
    overview.title = hasLines ? overview.title + ", and failures"
                              : "Failures in each " + displayDuration(durationOfSeconds(width));
    overview.legend.push_back({Tone::notice, "failures"});
    overview.explain = [ofLines = overview.explain, counts, width,
                        from = chart.x.min](std::uint32_t key) -> Phrase {
        if (key < firstKey) {
            return ofLines(key);
        }
        return fmt::format("{} from {}\n{}", displayDuration(durationOfSeconds(width)),
                           displayTime(timeFromSeconds(from + ((key - firstKey) * width))),
                           counted(counts[key - firstKey], "failure"));
    };
    if (scope.since || scope.until) {
        overview.selected = {scope.since ? secondsOf(*scope.since) : chart.x.min,
                             scope.until ? secondsOf(*scope.until) : chart.x.max};
    }
    return overview;
}

} // namespace faultline::failures
