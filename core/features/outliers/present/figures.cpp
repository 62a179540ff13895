#include "core/features/outliers/present/figures.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/features/outliers/present/explain.h"
#include "core/features/outliers/settings.h"
#include "core/present/node_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace faultline::outliers {
namespace {

constexpr std::array bestFirst = {Category::healthy, Category::warning, Category::ghr};
constexpr std::array worstFirst = {Category::ghr, Category::warning, Category::healthy};

std::vector<LegendEntry> legendOfCategories() {
    return mapped(worstFirst, [](Category each) {
        return LegendEntry{termOf(each).tone, std::string(termOf(each).label)};
    });
}

/// A dead GPU's 0 would squeeze all the others into one pixel.
bool isPlotted(const Subject& subject) {
    return subject.condition == Condition::measured;
}

std::vector<Guide> guidesOf(const Grading& test, Guide::Along along) {
    const auto& lines = test.thresholds;
    const auto& id = test.fleet->id;
    std::vector<Guide> guides;
    const auto add = [&](std::string label, std::optional<double> at, Tone tone, std::string handle,
                         bool dashed, bool inUse) {
        if (at) {
            guides.push_back({std::move(label), *at, along, tone, std::move(handle), dashed, !inUse});
        }
    };
    add("GHR", lines.ghr, Tone::bad, setting::ghrLine.keyFor(id), false, true);
    add("warn", lines.warn, Tone::warning, setting::warnLine.keyFor(id), false, true);
    add("z", test.valueAtZ(lines.z), Tone::notice, setting::zLine.keyFor(id), true, lines.useZ);
    add("MAD", test.valueAtModifiedZ(lines.mad), Tone::notice, setting::madLine.keyFor(id), true,
        lines.useMad);
    add("expected", lines.expected, Tone::plain, "", true, false);
    return guides;
}

Axis valueAxis(const Fleet& fleet, std::span<const Guide> guides) {
    double low = fleet.summary->min;
    double high = fleet.summary->max;
    for (const auto& guide : guides) {
        low = std::min(low, guide.at);
        high = std::max(high, guide.at);
    }
    const double margin = high > low ? (high - low) * 0.06 : std::max(std::abs(high) * 0.05, 1e-6);
    auto label = fleet.runClass ? "busbw"
                                : shortened(fleet.metric.name == gemmTest
                                                ? "GEMM"
                                                : fleet.metric.name.substr(fleet.metric.name.rfind('/') + 1),
                                            28);
    return {label + (fleet.metric.unit.empty() ? "" : " (" + fleet.metric.unit + ")"), low - margin,
            high + margin};
}

Phrase describeSubject(const Grading& test, std::size_t position) {
    const auto& subject = test.fleet->subjects[position];
    auto text = subject.name + fmt::format(": {}", termOf(test.grades[position].category).label);
    if (subject.value && !test.fleet->isOutcome()) {
        text += ", " + test.fleet->quantity(*subject.value);
    }
    for (const auto& reason : reasonsFor(test, position)) {
        text += "\n" + reason;
    }
    return text;
}

Figure emptyFigure(const GradingPtr& test, std::string title) {
    Figure figure{std::move(title)};
    figure.explain = [test](std::uint32_t position) { return describeSubject(*test, position); };
    if (!test->fleet->summary) {
        figure.absence = test->fleet->isOutcome() ? "This test passes or fails: it has no values to plot."
                                                  : "Nothing was measured in full.";
    }
    return figure;
}

/// Adds a series for each category, with the worst drawn last.
template <typename Place>
void addSubjects(Chart& chart, const Grading& test, Series::Style style, Place place) {
    const auto first = chart.series.size();
    for (const auto category : bestFirst) {
        chart.series.push_back({style, termOf(category).tone});
        chart.series.back().points.reserve(test.count(category));
    }
    std::size_t rank = 0;
    for (std::uint32_t position = 0; position < test.grades.size(); ++position) {
        if (const auto& subject = test.fleet->subjects[position]; isPlotted(subject)) {
            const auto [x, y] = place(++rank, *subject.value);
            chart.series[first + 2 - indexOf(test.grades[position].category)].points.push_back(
                {x, y, {subject.ref, position}});
        }
    }
}

/// For each node, the worst subject that it is or is part of. That colours its cell of the map.
std::vector<std::optional<std::uint32_t>> worstSubjectOfNodes(const Grading& test) {
    const auto& snapshot = *test.fleet->snapshot;
    std::vector<std::optional<std::uint32_t>> worst(snapshot.nodeCount());
    const auto claim = [&](NodeId node, std::uint32_t position) {
        worst[indexOf(node)] = worst[indexOf(node)].value_or(position);
    };
    for (const auto position : test.order) {
        const auto ref = test.fleet->subjects[position].ref;
        if (ref.kind == Ref::Kind::node) {
            claim(idAt<NodeId>(ref.id), position);
        }
        for (const auto node : test.fleet->subjects[position].members) {
            claim(node, position);
        }
    }
    return worst;
}

} // namespace

Figure histogram(const GradingPtr& test) {
    const auto& fleet = *test->fleet;
    auto figure = emptyFigure(test, "Distribution");
    if (!fleet.summary) {
        return figure;
    }
    const auto& summary = *fleet.summary;
    Chart chart{.guides = guidesOf(*test, Guide::Along::x)};
    chart.x = valueAxis(fleet, chart.guides);

    // Freedman and Diaconis's width, kept wide enough to see and to click.
    const double range = std::max({summary.max - summary.min, std::abs(summary.median) * 1e-9, 1e-12});
    const double ideal = 2.7 * summary.robustScale / std::cbrt(static_cast<double>(summary.count));
    const double width =
        summary.robustScale > 0 ? std::clamp(ideal, range / 90, range / 8) : (chart.x.max - chart.x.min) / 30;
    const double start = summary.min - (width / 2);
    struct Stack {
        std::array<std::size_t, 3> counts{};
        std::array<std::uint32_t, 3> worst{};
    };
    std::vector<Stack> bins(static_cast<std::size_t>(range / width) + 2);
    for (std::uint32_t position = 0; position < test->grades.size(); ++position) {
        if (const auto& subject = fleet.subjects[position]; isPlotted(subject)) {
            auto& bin = bins[static_cast<std::size_t>((*subject.value - start) / width)];
            const auto category = indexOf(test->grades[position].category);
            bin.worst.at(category) = bin.counts.at(category)++ == 0 ? position : bin.worst.at(category);
        }
    }

    // Keys below this stand for subjects, and the rest for bars.
    const auto firstBarKey = static_cast<std::uint32_t>(fleet.subjects.size());
    std::vector<double> heights(bins.size());
    for (const auto category : worstFirst) {
        auto& bars = chart.series.emplace_back(Series{Series::Style::bars, termOf(category).tone, {}, width});
        for (std::uint32_t bin = 0; bin < bins.size(); ++bin) {
            if (const auto count = bins[bin].counts.at(indexOf(category)); count > 0) {
                const double base = std::exchange(heights[bin], heights[bin] + static_cast<double>(count));
                const auto ref = fleet.subjects[bins[bin].worst.at(indexOf(category))].ref;
                bars.points.push_back(
                    {start + ((bin + 0.5) * width), heights[bin], {ref, firstBarKey + bin}, base});
            }
        }
    }
    addSubjects(chart, *test, Series::Style::rug,
                [](std::size_t, double value) { return std::pair(value, 0.0); });

    // On a linear scale one bad node among thousands would be no bar at all.
    const double tallest = std::ranges::max(heights);
    const auto label = fleet.noun == "GPU" ? "GPUs" : fleet.noun + "s";
    chart.y = tallest > 30 ? Axis{label + " (log)", 0.6, tallest * 2.2, Axis::Scale::logCount}
                           : Axis{label, 0, tallest * 1.2, Axis::Scale::count};
    figure.explain = [test, firstBarKey, heights, start, width](std::uint32_t key) -> Phrase {
        if (key < firstBarKey) {
            return describeSubject(*test, key);
        }
        const double from = start + ((key - firstBarKey) * width);
        return fmt::format("{} from {} to {}",
                           counted(static_cast<std::size_t>(heights[key - firstBarKey]), test->fleet->noun),
                           formatNumber(from, test->fleet->decimals()), test->fleet->quantity(from + width));
    };
    figure.body = std::move(chart);
    return figure;
}

Figure rankedPlot(const GradingPtr& test) {
    const auto& fleet = *test->fleet;
    auto figure = emptyFigure(test, "Ranked, worst first");
    if (!fleet.summary) {
        return figure;
    }
    Chart chart{.guides = guidesOf(*test, Guide::Along::y)};
    chart.y = valueAxis(fleet, chart.guides);
    // A log scale gives the worst few, which are the ones to click, room of their own. The axis runs on
    // past the last rank, so that the lines' tags cover no point.
    const auto count = static_cast<double>(fleet.summary->count);
    chart.x = count > 60 ? Axis{"rank (log)", 0.8, std::pow(count, 1.24), Axis::Scale::logCount}
                         : Axis{"rank", 0.3, (count * 1.24) + 0.5, Axis::Scale::count};
    addSubjects(chart, *test, Series::Style::points,
                [](std::size_t rank, double value) { return std::pair(static_cast<double>(rank), value); });
    figure.body = std::move(chart);
    figure.legend = legendOfCategories();
    return figure;
}

Figure rackMap(const GradingPtr& test) {
    const auto& fleet = *test->fleet;
    const auto& snapshot = *fleet.snapshot;
    const auto& topology = snapshot.topology();
    const auto worst = worstSubjectOfNodes(*test);
    auto map = roomMap(snapshot, [&](NodeId node) {
        const auto position = worst[indexOf(node)];
        const Cell cell{position ? termOf(test->grades[*position].category).tone : Tone::unknown,
                        {node, static_cast<std::uint32_t>(node)}};
        return fleet.inScope[indexOf(node)] ? std::optional(cell) : std::nullopt;
    });

    Figure figure{topology.rackLevel() ? "Racks by nodes" : "Nodes by name (no topology)", std::move(map)};
    figure.legend = legendOfCategories();
    figure.legend.push_back({Tone::unknown, "Not tested"});
    figure.explain = [test, worst](std::uint32_t node) {
        const Phrase name = test->fleet->snapshot->host(idAt<NodeId>(node));
        if (!worst[node]) {
            return name + ": not tested";
        }
        return test->fleet->span > 1 ? name + ", in " + describeSubject(*test, *worst[node])
                                     : describeSubject(*test, *worst[node]);
    };
    return figure;
}

} // namespace faultline::outliers
