#include "core/base/number.h"
#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/present/figures.h"
#include "core/features/telemetry/frame_steps.h"
#include "core/features/telemetry/present/figures.h"
#include "core/stats/pearson.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::telemetry {
namespace {

constexpr std::uint32_t firstMarkKey = 100 * Traces::keysPerLane;
constexpr std::uint32_t firstJobKey = 101 * Traces::keysPerLane;

Tone toneOf(const Signal& signal) {
    const auto* kind = std::ranges::find(eventClasses, signal.name, &Term::key);
    if (kind != eventClasses.end()) {
        return kind->tone;
    }
    return signal.family == Signal::Family::failures ? Tone::bad : Tone::plain;
}

Traces::Lane laneOf(const Frame& frame, std::size_t at, std::size_t member, Duration step) {
    const auto& signal = frame.metrics[at];
    const auto bins = Bins::over(signal.covered, signal.stepWithoutHoles(step));
    const auto onBins = [&](Binned values) {
        return Traces::Steps{secondsOf(bins.start(0)), secondsOf(bins.step), std::move(values)};
    };
    Traces::Lane lane{signal.label(), toneOf(signal), onBins(frame.series(at, member, bins))};
    if (signal.gauge != nullptr && signal.has[member]) {
        auto [low, high] = extremesOf(signal, member, bins);
        lane.low = onBins(std::move(low));
        lane.high = onBins(std::move(high));
    }
    return lane;
}

std::string explainStep(const Traces::Lane& lane, std::size_t step) {
    const auto number = [](double value) { return formatNumber(value, std::min(decimalsFor(value, 4), 6)); };
    auto text = fmt::format(
        "{} from {}\n{}: {}", displayDuration(durationOfSeconds(lane.line.step)),
        displayTime(timeFromSeconds(lane.line.start + (static_cast<double>(step) * lane.line.step))),
        lane.label, stats::isGap(lane.line.values[step]) ? "no data" : number(lane.line.values[step]));
    if (!lane.low.values.empty() && lane.low.values[step] < lane.high.values[step]) {
        text += fmt::format(", from {} to {}", number(lane.low.values[step]), number(lane.high.values[step]));
    }
    return text;
}

Figure tracesAt(std::string title, const FramePtr& frame, std::size_t member,
                std::span<const std::size_t> metrics, Duration step, bool marked) {
    const auto content = std::make_shared<Traces::Content>();
    content->lanes.resize(metrics.size());
    parallelFor(metrics.size(),
                [&](std::size_t at) { content->lanes[at] = laneOf(*frame, metrics[at], member, step); });
    Period whole{Time::max(), Time::min()};
    for (const auto signal : metrics) {
        // The sensors set the period that is shown, however much longer the other records are.
        if (frame->metrics[signal].gauge != nullptr || frame->metrics[metrics[0]].gauge == nullptr) {
            const auto bins = Bins::over(frame->metrics[signal].covered, step);
            whole = {std::min(whole.start, bins.start(0)), std::max(whole.end, bins.start(bins.count))};
        }
    }
    const auto failed = marked ? failuresOf(*frame)[member] : std::vector<const failures::Outage*>();
    for (std::uint32_t at = 0; at < failed.size(); ++at) {
        content->marks.push_back({secondsOf(failed[at]->start), 0, {failed[at]->node, firstMarkKey + at}});
    }
    const auto* jobs = frame->snapshot().records().jobs.data();
    for (const auto& each : marked ? jobsOf(*frame)[member] : std::vector<JobShare>()) {
        content->stretches.push_back({secondsOf(each.period.start),
                                      secondsOf(each.period.end),
                                      {{}, firstJobKey + static_cast<std::uint32_t>(each.job - jobs)}});
    }
    content->stretchLabel = "jobs";
    Figure figure{std::move(title), Traces{failures::axisOver(whole), content}};
    if (!failed.empty()) {
        figure.legend.push_back({Tone::bad, "failure"});
    }
    figure.explain = [frame, content, failed, jobs](std::uint32_t key) -> Phrase {
        if (key >= firstJobKey) {
            const auto& job = jobs[key - firstJobKey];
            return fmt::format("Job {} {}\n{} from {}", job.id, job.state, counted(job.nodes.size(), "node"),
                               displayTime(*job.start));
        }
        if (key >= firstMarkKey) {
            const auto* outage = failed[key - firstMarkKey];
            return Phrase(frame->snapshot().host(outage->node)) + " failed at " + displayTime(outage->start);
        }
        return explainStep(content->lanes[key / Traces::keysPerLane], key % Traces::keysPerLane);
    };
    return figure;
}

template <typename Test>
Figure dailyFigure(std::string title, const FramePtr& frame, Test isWanted, const char* absence) {
    const auto metrics =
        indexesWhere(frame->metrics.size(), [&](std::size_t at) { return isWanted(frame->metrics[at]); });
    return metrics.empty() ? absent(std::move(title), absence)
                           : tracesAt(std::move(title), frame, 0, metrics, std::chrono::days(1), false);
}

} // namespace

std::vector<std::size_t> leadingSignals(const Frame& frame) {
    constexpr std::size_t leastLanes = 4;
    const auto& metrics = frame.metrics;
    std::vector<std::size_t> found;
    const auto add = [&](auto at) {
        if (at != metrics.end() && std::ranges::count(found, at - metrics.begin()) == 0) {
            found.push_back(static_cast<std::size_t>(at - metrics.begin()));
        }
    };
    for (const auto kind : {SensorKind::power, SensorKind::temperature, SensorKind::load}) {
        add(std::ranges::find_if(metrics, [&](const Signal& signal) { return signal.is(kind); }));
    }
    add(std::ranges::find(metrics, cpuTimeSignal, &Signal::name));
    const auto worst = std::find_if(metrics.rbegin(), metrics.rend(), [](const Signal& signal) {
        return signal.family == Signal::Family::events;
    });
    add(worst == metrics.rend() ? metrics.end() : worst.base() - 1);
    for (auto at = metrics.begin(); at != metrics.end() && found.size() < leastLanes; ++at) {
        add(at->gauge != nullptr || found.empty() ? at : metrics.end());
    }
    std::ranges::sort(found);
    return found;
}

Figure traces(const FramePtr& frame, std::size_t member, std::span<const std::size_t> metrics) {
    const auto banded =
        std::ranges::any_of(metrics, [&](std::size_t at) { return frame->metrics[at].gauge != nullptr; });
    return tracesAt(fmt::format("{}, by {}{}",
                                frame->level == systemLevel ? "The system" : frame->members[member].name,
                                displayDuration(frame->step), banded ? ", with the extremes shaded" : ""),
                    frame, member, metrics, frame->step, true);
}

Figure dailyCpuTime(const FramePtr& frame) {
    return dailyFigure(
        "CPU time of each day and queue", frame,
        [](const Signal& signal) {
            return signal.family == Signal::Family::queue || signal.name == cpuTimeSignal ||
                   signal.name == queueVariationSignal;
        },
        "No job ran in the selection. Add the output of sacct");
}

Figure dailyEvents(const FramePtr& frame) {
    return dailyFigure(
        "Events of each day", frame,
        [](const Signal& signal) {
            return signal.family == Signal::Family::events || signal.family == Signal::Family::failures;
        },
        "No log has a line in the selection");
}

Figure courseFigure(const Course& course) {
    const auto& signal = course.frame->metrics[course.signal];
    const bool inHours = course.lead > std::chrono::hours(2);
    const auto placeOf = [&](Duration offset) { return secondsOf(offset) / (inHours ? 3600 : 60); };
    Chart chart;
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    for (std::uint32_t at = 0; at < course.steps.size(); ++at) {
        const auto& step = course.steps[at];
        if (at == 0 || step.offset != course.steps[at - 1].offset + course.step) {
            chart.series.insert(chart.series.end(), {{Series::Style::band, Tone::bad},
                                                     {Series::Style::line, Tone::good},
                                                     {Series::Style::line, Tone::bad}});
        }
        const double x = placeOf(step.offset);
        // The margin of two or three failures is so wide that it would flatten the lines.
        const double margin = step.difference.failures > 3 ? *step.difference.margin : 0;
        chart.series.end()[-3].points.push_back(
            {x, step.failing() + margin, {{}, at}, step.failing() - margin});
        chart.series.end()[-2].points.push_back({x, step.peers, {{}, at}});
        chart.series.end()[-1].points.push_back({x, step.failing(), {{}, at}});
        least = std::min({least, step.peers, step.failing() - margin});
        greatest = std::max({greatest, step.peers, step.failing() + margin});
    }
    chart.x = axisAround(inHours ? "Hours from the failure" : "Minutes from the failure",
                         std::min(0.0, placeOf(course.steps.front().offset)),
                         std::max(0.0, placeOf(course.steps.back().offset)));
    chart.y = axisAround(signal.label(), least, greatest);
    chart.guides = {{.label = "failure", .dashed = true}};
    return {signal.name + " around failures",
            std::move(chart),
            {{Tone::bad, "failing " + course.frame->noun() + "s, ± 95%"}, {Tone::good, "healthy peers"}},
            [course](std::uint32_t key) -> Phrase {
                const auto& step = course.steps[key];
                const auto& own = course.frame->metrics[course.signal];
                return fmt::format("{} from the failure\n{}: {}\nhealthy peers: {}",
                                   displayDuration(step.offset), counted(step.difference.failures, "failure"),
                                   inUnit(step.failing(), own), inUnit(step.peers, own));
            }};
}

} // namespace faultline::telemetry
