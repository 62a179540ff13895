#include "core/features/prediction/present/figures.h"

#include "core/base/text.h"
#include "core/features/failures/present/figures.h"
#include "core/present/node_rows.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace faultline::prediction {
namespace {

Lanes lanesOfEvents(const Forecast& forecast, std::optional<std::size_t> marked) {
    constexpr std::size_t mostEventLanes = 1024;
    std::map<NodeId, std::uint32_t> laneOf;
    std::vector<NodeId> nodes;
    for (const auto& event : forecast.events) {
        if (laneOf.try_emplace(event.node).second) {
            nodes.push_back(event.node);
        }
    }
    Lanes lanes{failures::axisOver(*forecast.period),
                nodeRows(forecast.snapshot(), forecast.snapshot().topology().inOrder(nodes), mostEventLanes)};
    for (std::uint32_t lane = 0; lane < lanes.rows.size(); ++lane) {
        std::ranges::for_each(lanes.rows[lane].nodes, [&](NodeId node) { laneOf[node] = lane; });
    }
    for (std::uint32_t at = 0; at < forecast.events.size(); ++at) {
        const auto& [node, time, classified, alarm] = forecast.events[at];
        lanes.bars.push_back({laneOf[node],
                              secondsOf(time),
                              secondsOf(time + classified.lead),
                              termOf(classified.outcome).tone,
                              {node, at},
                              true,
                              marked == at});
        if (classified.failure) {
            const auto down = forecast.outages->periodOf(forecast.outages->all[*classified.failure]);
            lanes.backdrop.push_back(
                {laneOf[node], secondsOf(down.start), secondsOf(down.end), Tone::plain, {node, at}});
        }
    }
    // Among thousands of false alarms, the failures must stay on top.
    std::ranges::stable_partition(lanes.bars,
                                  [](const Lanes::Bar& bar) { return bar.tone == Tone::warning; });
    for (const auto& [training, test] : forecast.trial->rounds) {
        if (!training.done && test.overlap(*forecast.period) > Duration()) {
            lanes.bands.push_back({secondsOf(test.start), secondsOf(test.end), "not tested"});
        }
    }
    return lanes;
}

Phrase explainEvent(const Forecast& forecast, const Event& event) {
    auto text = fmt::format(": {}\n{}", termOf(event.classified.outcome).label, displayTime(event.time));
    if (event.alarm) {
        text += "\nchain " + forecast.chainOf(*event.alarm).id();
        text += event.classified.failure ? ", " + displayDuration(event.classified.lead) + " ahead" : "";
    }
    return Phrase(forecast.snapshot().host(event.node)) + text;
}

Phrase explainTradeoff(const Tradeoff& tradeoff) {
    const auto& score = tradeoff.score;
    return fmt::format("Similarity {}, {} pruned\n{} of {} predicted, {} ahead\n{}, {} late",
                       tradeoff.similarity, counted(tradeoff.pruned, "step"), score.predicted,
                       counted(score.failures, "failure"),
                       displayDuration(durationOfSeconds(score.medianLeadSeconds.value_or(0))),
                       counted(score.alarms.wrong, "false alarm"), score.alarms.late);
}

Series curveOf(const Topic& topic, std::size_t place, const Axis& axis, Tone tone) {
    constexpr std::size_t samples = 280;
    Series curve{Series::Style::line, tone};
    for (std::size_t sample = 0; sample < samples; ++sample) {
        const double time = (static_cast<double>(sample) + 0.5) / samples;
        curve.points.push_back({std::lerp(axis.min, axis.max, time),
                                topic.when.density(time),
                                {{}, static_cast<std::uint32_t>(place)}});
    }
    const double peak = std::ranges::max(curve.points, {}, &Point::y).y;
    std::ranges::for_each(curve.points, [&](Point& point) { point.y *= 100 / peak; });
    return curve;
}

Phrase explainTopic(const Topic& topic, std::size_t place) {
    auto text = fmt::format("Topic {}, before {}", place + 1, counted(topic.failures.size(), "failure"));
    for (const auto& [phrase, share] : topic.phrases) {
        text += fmt::format("\n{:.0f}%  {}", 100 * share, shortened(phrase, 80));
    }
    return text;
}

} // namespace

Figure timeline(const ForecastPtr& forecast, std::optional<std::size_t> marked) {
    Figure figure{"Alarms and failures"};
    if (forecast->events.empty() || !forecast->period) {
        figure.absence = forecast->period ? "No alarm and no failure in the selection"
                                          : "The selection lies outside the time that was tested";
        return figure;
    }
    auto lanes = lanesOfEvents(*forecast, marked);
    for (const auto outcome : {Outcome::hit, Outcome::late, Outcome::missed, Outcome::falseAlarm,
                               Outcome::open, Outcome::unjudged}) {
        if (const auto term = termOf(outcome);
            std::ranges::count(lanes.bars, term.tone, &Lanes::Bar::tone) > 0) {
            figure.legend.push_back({term.tone, lower(term.label)});
        }
    }
    figure.body = std::move(lanes);
    figure.explain = [forecast](std::uint32_t key) {
        return explainEvent(*forecast, forecast->events.at(key));
    };
    return figure;
}

Figure tradeoffs(const Forecast& forecast, const Curves& curves) {
    Figure figure{"Lead"};
    Chart chart{{"False or late, % of alarms", -4, 104}, {"Lead, s", 0, 0}};
    std::vector<Tradeoff> drawn;
    const auto add = [&](std::span<const Tradeoff> curve, Tone tone, const char* label) {
        Series series{Series::Style::line, tone};
        for (const auto& tradeoff : curve) {
            if (const auto& lead = tradeoff.score.medianLeadSeconds;
                lead && tradeoff.score.alarms.precision()) {
                series.points.push_back({100 * (1 - *tradeoff.score.alarms.precision()),
                                         *lead,
                                         {{}, static_cast<std::uint32_t>(drawn.size())}});
                drawn.push_back(tradeoff);
                chart.y.max = std::max(chart.y.max, (*lead * 1.15) + 1);
            }
        }
        chart.series.push_back(series);
        series.style = Series::Style::points;
        chart.series.push_back(std::move(series));
        figure.legend.push_back({tone, label});
    };
    add(curves.ofSimilarity, Tone::unknown, "similarity");
    add(curves.ofPruning, Tone::notice, "pruning");
    add(std::array{Tradeoff{forecast.tuning.similarity, forecast.tuning.pruned, forecast.score}},
        Tone::accent, "now");
    figure.absence = drawn.empty() ? "No failure is predicted" : "";
    figure.body = std::move(chart);
    figure.explain = [drawn](std::uint32_t key) { return explainTradeoff(drawn.at(key)); };
    return figure;
}

Figure topicsOverTime(const TrialPtr& trial, std::optional<std::size_t> marked) {
    const auto& topics = trial->latest.topics;
    Figure figure{"Topics over time"};
    if (topics.empty()) {
        figure.absence = "The end of the logs has too few failures to find topics in";
        return figure;
    }
    Chart chart{failures::axisOver(trial->latest.model.training), {"% of its peak", 0, 105}};
    // The topics before the fewest failures are drawn first, and the marked one last.
    for (auto at = topics.size(); at-- > 0;) {
        if (at != marked) {
            const bool standsOut = !marked && !topics[at].failures.empty();
            chart.series.push_back(
                curveOf(topics[at], at, chart.x, standsOut ? Tone::warning : Tone::unknown));
        }
    }
    if (marked) {
        chart.series.push_back(curveOf(topics.at(*marked), *marked, chart.x, Tone::accent));
        figure.legend = {{Tone::accent, fmt::format("topic {}", *marked + 1)}};
    } else {
        figure.legend = {{Tone::warning, "before failures"}, {Tone::unknown, "other"}};
    }
    figure.body = std::move(chart);
    figure.explain = [trial](std::uint32_t key) { return explainTopic(trial->latest.topics.at(key), key); };
    return figure;
}

} // namespace faultline::prediction
