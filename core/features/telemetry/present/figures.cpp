#include "core/features/telemetry/present/figures.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/stats/pearson.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::telemetry {
namespace {

void fitAxes(Chart& chart, std::string x, std::string y) {
    Point least{HUGE_VAL, HUGE_VAL};
    Point greatest{-HUGE_VAL, -HUGE_VAL};
    for (const auto& series : chart.series) {
        for (const auto& point : series.points) {
            least = {std::min(least.x, point.x), std::min(least.y, point.y)};
            greatest = {std::max(greatest.x, point.x), std::max(greatest.y, point.y)};
        }
    }
    chart.x = axisAround(std::move(x), least.x, greatest.x);
    chart.y = axisAround(std::move(y), least.y, greatest.y);
}

/// Keeps one point for each cell of a fine grid, so that thinning loses no outlier.
class ThinnedPoints {
public:
    struct Kept {
        double x;
        double y;
        std::size_t member;
        std::size_t bin;
    };

    void add(const Kept& point) {
        points_.push_back(point);
        if (points_.size() > 4 * side * side) {
            thin();
        }
    }

    std::vector<Kept> take() {
        thin();
        return std::move(points_);
    }

private:
    static constexpr std::size_t side = 200;

    void thin() {
        if (points_.size() < side * side / 8) {
            return;
        }
        const auto cellsOf = [&](double Kept::* axis) {
            const auto [least, greatest] = std::ranges::minmax(points_, {}, axis);
            return [axis, from = least.*axis, size = greatest.*axis - least.*axis](const Kept& point) {
                return size > 0 && std::isfinite(size)
                           ? static_cast<std::size_t>((point.*axis - from) / size * (side - 1))
                           : 0;
            };
        };
        std::vector<bool> taken(side * side);
        std::erase_if(points_, [&, column = cellsOf(&Kept::x), row = cellsOf(&Kept::y)](const Kept& point) {
            const auto cell = (row(point) * side) + column(point);
            const bool before = taken[cell];
            taken[cell] = true;
            return before;
        });
    }

    std::vector<Kept> points_;
};

} // namespace

Axis axisAround(std::string label, double least, double greatest) {
    const double room = greatest > least ? (greatest - least) * 0.05 : std::max(std::abs(least) * 0.05, 0.5);
    return {std::move(label), least - room, greatest + room};
}

Figure absent(std::string title, std::string why) {
    return {.title = std::move(title), .absence = std::move(why)};
}

std::string inUnit(double value, const Signal& signal) {
    return formatNumber(value, std::min(decimalsFor(value, 4), 6)) +
           (signal.unit.empty() ? "" : " " + signal.unit);
}

std::vector<std::size_t> signalsForMatrix(const Frame& frame, std::span<const std::size_t> wanted) {
    constexpr std::size_t most = 24;
    std::vector chosen(wanted.begin(), wanted.end());
    for (const bool ofSensors : {false, true}) {
        for (std::size_t at = 0; at < frame.metrics.size() && chosen.size() < most; ++at) {
            // The few minutes of a thermal test, beside weeks of other sensors, would give rows without any
            // r.
            constexpr std::size_t leastBins = 4;
            if ((frame.metrics[at].gauge != nullptr) == ofSensors && frame.binsOf(at).count >= leastBins &&
                std::ranges::count(chosen, at) == 0) {
                chosen.push_back(at);
            }
        }
    }
    std::ranges::sort(chosen);
    return chosen;
}

Figure matrixFigure(const CorrelationsPtr& correlations, double alpha, std::optional<std::size_t> marked) {
    const auto& frame = *correlations->frame;
    const auto& metrics = correlations->metrics;
    auto title = fmt::format("r of {}, by {}. Hollow could be chance",
                             frame.level == systemLevel ? "the system" : "all " + frame.noun() + "s",
                             displayDuration(frame.step));
    if (correlations->pairs.empty()) {
        return absent("Correlations", "There is one metric, and nothing to correlate it with");
    }
    Coefficients body;
    body.names = mapped(metrics, [&](std::size_t signal) { return frame.metrics[signal].name; });
    const auto placeOf = [&](std::size_t signal) {
        return static_cast<std::uint32_t>(std::ranges::find(metrics, signal) - metrics.begin());
    };
    for (std::uint32_t at = 0; at < correlations->pairs.size(); ++at) {
        const auto& each = correlations->pairs[at];
        body.entries.push_back({placeOf(each.pair.b),
                                placeOf(each.pair.a),
                                each.r,
                                each.couldBeChance(alpha),
                                marked == at,
                                {{}, at}});
    }
    return {std::move(title), std::move(body), {}, [correlations, alpha](std::uint32_t key) -> Phrase {
                const auto& each = correlations->pairs[key];
                const auto& all = correlations->frame->metrics;
                return fmt::format("{} and {}\n{}", all[each.pair.a].name, all[each.pair.b].name,
                                   inWords(each, alpha));
            }};
}

Figure scatter(const FramePtr& frame, const Coefficient& coefficient, double alpha) {
    const auto pair = coefficient.pair;
    const auto& a = frame->metrics[pair.a];
    const auto& b = frame->metrics[pair.b];
    if (!coefficient.r) {
        return absent(a.name + " and " + b.name, "There is no r: " + coefficient.reason);
    }
    const auto bins = frame->binsOf(pair.a).shared(frame->binsOf(pair.b));
    ThinnedPoints points;
    for (std::size_t member = 0; member < frame->members.size(); ++member) {
        if (!a.has[member] || !b.has[member]) {
            continue;
        }
        const auto x = frame->series(pair.a, member, bins);
        const auto y = frame->series(pair.b, member, bins);
        for (std::size_t bin = 0; bin < bins.count; ++bin) {
            if (!stats::isGap(x[bin] + y[bin])) {
                points.add({x[bin], y[bin], member, bin});
            }
        }
    }
    const auto kept = std::make_shared<const std::vector<ThinnedPoints::Kept>>(points.take());
    Chart chart{.series = {{Series::Style::points, Tone::plain}}};
    for (std::uint32_t at = 0; at < kept->size(); ++at) {
        chart.series[0].points.push_back(
            {(*kept)[at].x, (*kept)[at].y, {frame->members[(*kept)[at].member].ref, at}});
    }
    fitAxes(chart, a.label(), b.label());
    return {inWords(coefficient, alpha),
            std::move(chart),
            {},
            [frame, pair, bins, kept](std::uint32_t key) -> Phrase {
                const auto& point = (*kept)[key];
                return fmt::format("{}, {}\n{} and {}", frame->members[point.member].name,
                                   displayTime(bins.start(point.bin)),
                                   inUnit(point.x, frame->metrics[pair.a]),
                                   inUnit(point.y, frame->metrics[pair.b]));
            }};
}

Figure lagFigure(const Frame& frame, const Lagged& lagged) {
    if (!lagged.strongest) {
        return absent("Lagged cross-correlation", inWords(frame, lagged));
    }
    const auto reach = std::max(-lagged.curve.front().lag, lagged.curve.back().lag);
    const auto [unit, seconds] = reach > std::chrono::days(4)      ? std::pair("days", 86'400)
                                 : reach > std::chrono::hours(4)   ? std::pair("h", 3600)
                                 : reach > std::chrono::minutes(4) ? std::pair("min", 60)
                                                                   : std::pair("s", 1);
    Chart chart{.series = {{Series::Style::line, Tone::plain}}};
    for (std::uint32_t at = 0; at < lagged.curve.size(); ++at) {
        chart.series[0].points.push_back(
            {secondsOf(lagged.curve[at].lag) / seconds, lagged.curve[at].r, {{}, at}});
    }
    fitAxes(chart, fmt::format("Lag of {} ({})", frame.metrics[lagged.pair.b].name, unit), "r");
    chart.guides = {{.label = displayDuration(lagged.strongest->lag),
                     .at = secondsOf(lagged.strongest->lag) / seconds,
                     .dashed = true}};
    return {
        inWords(frame, lagged), std::move(chart), {}, [curve = lagged.curve](std::uint32_t key) -> Phrase {
            return fmt::format("Lag {}\nr = {:.3f} over {}", displayDuration(curve[key].lag), curve[key].r,
                               counted(curve[key].n, "bin"));
        }};
}

Figure peerFigure(const Comparison& comparison) {
    const auto& frame = *comparison.frame;
    const auto& signal = frame.metrics[comparison.signal];
    Chart chart{.series = {{Series::Style::points, Tone::good}, {Series::Style::points, Tone::warning}}};
    for (std::uint32_t at = 0; at < comparison.standings.size(); ++at) {
        const auto& standing = comparison.standings[at];
        chart.series[standing.standsOut ? 1 : 0].points.push_back(
            {comparison.load ? standing.load : static_cast<double>(standing.member + 1),
             standing.offset,
             {frame.members[standing.member].ref, at}});
    }
    fitAxes(chart,
            comparison.load ? "Mean " + frame.metrics[*comparison.load].label() : frame.noun() + "s, by name",
            signal.unit.empty() ? "Above peers" : "Above peers (" + signal.unit + ")");
    chart.guides = {{.label = "peers", .along = Guide::Along::y, .dashed = true}};
    return {fmt::format("{} of {}, {}", signal.name, counted(comparison.standings.size(), frame.noun()),
                        comparison.load ? "at the same load" : "whatever their load"),
            std::move(chart),
            {{Tone::warning, "stands out"}, {Tone::good, "like its peers"}},
            [comparison](std::uint32_t key) -> Phrase {
                const auto& standing = comparison.standings[key];
                const auto& own = comparison.frame->metrics[comparison.signal];
                return fmt::format("{}\n{} {} its peers' {}", comparison.frame->members[standing.member].name,
                                   inUnit(std::abs(standing.offset), own),
                                   standing.offset < 0 ? "below" : "above", inUnit(standing.expected, own));
            }};
}

} // namespace faultline::telemetry
