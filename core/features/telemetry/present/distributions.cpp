#include "core/base/number.h"
#include "core/base/text.h"
#include "core/features/telemetry/frame_steps.h"
#include "core/features/telemetry/present/figures.h"
#include "core/stats/pearson.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace faultline::telemetry {
namespace {

/// A histogram with classes of equal width.
class Histogram {
public:
    Histogram(double from, double width, std::size_t classes)
        : from_(from), width_(width), counts_(classes) {}

    /// With classes of a round width, so that readings in whole units fill them evenly.
    static Histogram covering(double least, double greatest) {
        constexpr double mostClasses = 50;
        const double rough =
            greatest > least ? (greatest - least) / mostClasses : std::max(std::abs(least), 1.0) / 100;
        const double power = std::pow(10, std::floor(std::log10(rough)));
        const double width = power * (rough > 5 * power ? 10 : (rough > 2 * power ? 5 : 2));
        const double from = std::floor(least / width) * width;
        return {from, width,
                static_cast<std::size_t>(std::clamp((greatest - from) / width, 0.0, 2 * mostClasses)) + 1};
    }

    void add(double value) {
        const double last = static_cast<double>(counts_.size()) - 1;
        ++counts_[static_cast<std::size_t>(std::clamp((value - from_) / width_, 0.0, last))];
    }

    /// `edge` formats a value of the x axis. The axis's range is set here.
    Figure figure(std::string title, Axis x, const std::string& noun,
                  std::function<std::string(double)> edge) const {
        const auto most = static_cast<double>(std::ranges::max(counts_));
        x.min = from_ - (width_ / 2);
        x.max = from_ + (width_ * (static_cast<double>(counts_.size()) + 0.5));
        auto label = noun + "s";
        label[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(label[0])));
        Chart chart{std::move(x),
                    {label, 0, most * 1.08, Axis::Scale::count},
                    {{Series::Style::bars, Tone::plain, {}, width_}}};
        for (std::uint32_t at = 0; at < counts_.size(); ++at) {
            if (counts_[at] > 0) {
                chart.series[0].points.push_back(
                    {from_ + ((at + 0.5) * width_), static_cast<double>(counts_[at]), {{}, at}});
            }
        }
        return {std::move(title),
                std::move(chart),
                {},
                [*this, noun, edge = std::move(edge)](std::uint32_t at) -> Phrase {
                    return fmt::format("{} to {}\n{}", edge(from_ + (at * width_)),
                                       edge(from_ + ((at + 1) * width_)), counted(counts_[at], noun));
                }};
    }

private:
    double from_;
    double width_;
    std::vector<std::size_t> counts_;
};

Figure durationsFigure(std::string title, const std::vector<double>& seconds) {
    constexpr double perDecade = 5;
    Histogram histogram(
        0, 1 / perDecade,
        static_cast<std::size_t>(std::log10(std::max(std::ranges::max(seconds), 1.0)) * perDecade) + 1);
    std::ranges::for_each(seconds, [&](double each) { histogram.add(std::log10(std::max(each, 1.0))); });
    return histogram.figure(
        std::move(title), {.label = "Time", .scale = Axis::Scale::logSeconds}, "job",
        [](double x) { return displayDuration(durationOfSeconds(x == 0 ? 0 : std::pow(10, x))); });
}

/// A class for each power of `base`, named for where it starts.
Figure powersFigure(std::string title, std::string label, const std::vector<double>& values, double base) {
    const auto classOf = [&](double value) {
        return std::floor((std::log(std::max(value, 1.0)) / std::log(base)) + 1e-9);
    };
    const auto classes = static_cast<std::size_t>(classOf(std::ranges::max(values))) + 1;
    Histogram histogram(-0.5, 1, classes);
    std::ranges::for_each(values, [&](double value) { histogram.add(classOf(value)); });
    const auto edge = [base](double x) { return formatNumber(x < 0 ? 0 : std::pow(base, x + 0.5), 0); };
    Axis axis{.label = std::move(label), .scale = Axis::Scale::names};
    for (std::size_t at = 0; at < classes; ++at) {
        axis.names.push_back(edge(static_cast<double>(at) - 0.5));
    }
    return histogram.figure(std::move(title), std::move(axis), "job", edge);
}

} // namespace

Figure distribution(const Frame& frame, std::size_t signal) {
    const auto& own = frame.metrics[signal];
    const auto forEachValue = [&](auto visit) {
        for (std::size_t member = 0; member < frame.members.size(); ++member) {
            for (const double value :
                 own.has[member] ? frame.series(signal, member, frame.binsOf(signal)) : Binned()) {
                if (!stats::isGap(value)) {
                    visit(value);
                }
            }
        }
    };
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    std::size_t values = 0;
    forEachValue([&](double value) {
        ++values;
        least = std::min(least, value);
        greatest = std::max(greatest, value);
    });
    const bool oneEach = frame.level != systemLevel && values <= own.memberCount();
    auto title =
        fmt::format("{} of {}{}", own.name,
                    frame.level == systemLevel ? "the system" : counted(own.memberCount(), frame.noun()),
                    oneEach ? "" : ", by " + displayDuration(frame.step));
    if (least > greatest || !std::isfinite(greatest - least)) {
        return absent(std::move(title), "No bin has a value");
    }
    auto histogram = Histogram::covering(least, greatest);
    forEachValue([&](double value) { histogram.add(value); });
    return histogram.figure(std::move(title), {own.label()}, oneEach ? std::string(frame.noun()) : "bin",
                            [](double x) { return formatNumber(x, std::min(decimalsFor(x), 6)); });
}

Figure distribution(const MemberPairs& paired) {
    auto title = fmt::format("{} between {}", paired.frame->metrics[paired.signal].name,
                             counted(paired.compared, paired.frame->noun()));
    if (paired.pairs.empty()) {
        return absent(std::move(title), "No two of them vary over three shared bins");
    }
    Histogram histogram(-1, 0.05, 40);
    std::ranges::for_each(paired.pairs, [&](const auto& pair) { histogram.add(pair.r); });
    return histogram.figure(std::move(title), {"Pearson's r, by " + displayDuration(paired.frame->step)},
                            "pair", [](double r) { return formatNumber(r, 2); });
}

std::vector<Figure> jobDistributions(const Frame& frame) {
    std::vector<double> coreHours;
    std::vector<double> runs;
    std::vector<double> cores;
    std::vector<double> waits;
    for (const auto& own : jobsOf(frame)) {
        for (auto each : own) {
            each.share = 1;
            runs.push_back(secondsOf(each.period.length()));
            cores.push_back(each.cores());
            coreHours.push_back(runs.back() * cores.back() / 3600);
            if (each.job->submit) {
                waits.push_back(secondsOf(each.period.start - *each.job->submit));
            }
        }
    }
    if (runs.empty()) {
        const auto* why = "No job ran in the selection";
        return {absent("CPU time", why), absent("Run time", why), absent("Cores", why),
                absent("Queue time", why)};
    }
    return {powersFigure("CPU time", "Core hours, from", coreHours, std::sqrt(10.0)),
            durationsFigure("Run time", runs), powersFigure("Cores", "Cores, from", cores, 2),
            waits.empty() ? absent("Queue time", "The records lack Submit")
                          : durationsFigure("Queue time", waits)};
}

Figure rankPlot(const Frame& frame) {
    const auto& log = *frame.outages->activity->log;
    const auto events = eventsOf(frame);
    Chart chart{{"Rank, longest first", 0.8, 10, Axis::Scale::logCount},
                {"Time to the next", 0, 1, Axis::Scale::logSeconds}};
    Figure figure{"Time between events"};
    std::vector<std::string> explanations;
    for (std::size_t kind = 0; !events.empty() && kind < eventClasses.size(); ++kind) {
        const auto& rows = events[0].at(kind);
        std::vector<Duration> gaps;
        for (std::size_t at = 1; at < rows.size(); ++at) {
            // Events with equal times have a gap of 0, which a logarithmic axis cannot show.
            if (const auto gap = log.clockTime(rows[at]) - log.clockTime(rows[at - 1]); gap > Duration()) {
                gaps.push_back(gap);
            }
        }
        if (gaps.empty()) {
            continue;
        }
        std::ranges::sort(gaps, std::greater());
        const auto& term = eventClasses.at(kind);
        auto& series = chart.series.emplace_back(Series{Series::Style::points, term.tone});
        for (std::size_t at = 0; at < gaps.size();
             at = std::max(at + 1, std::min(gaps.size() - 1, at + (at / 12)))) {
            const double y = std::log10(secondsOf(gaps[at]));
            series.points.push_back(
                {static_cast<double>(at + 1), y, {{}, static_cast<std::uint32_t>(explanations.size())}});
            explanations.push_back(fmt::format("{}: {} of {} or more", term.label, counted(at + 1, "gap"),
                                               displayDuration(gaps[at])));
            chart.y.min = std::min(chart.y.min, y - 0.2);
            chart.y.max = std::max(chart.y.max, y + 0.2);
        }
        chart.x.max = std::max(chart.x.max, static_cast<double>(gaps.size()) * 1.5);
        figure.legend.push_back({term.tone, std::string(term.label)});
    }
    figure.absence = chart.series.empty() ? "No two events of one severity in the selection" : "";
    figure.body = std::move(chart);
    figure.explain = [explanations](std::uint32_t key) { return Phrase(explanations[key]); };
    return figure;
}

} // namespace faultline::telemetry
