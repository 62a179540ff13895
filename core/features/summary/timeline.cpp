#include "core/features/summary/timeline.h"

#include "core/base/ranges.h"
#include "core/features/failures/feature.h"
#include "core/features/failures/own_classes.h"
#include "core/features/failures/present/figures.h"
#include "core/features/summary/period.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace faultline::summary {
namespace {

/// Things that happened, of one colour.
struct Happenings {
    Term kind;
    std::vector<Time> times = {};
};

struct Step {
    Duration length;
    std::string_view name;
};

Step stepOver(const Period& period) {
    using namespace std::chrono_literals;
    constexpr int mostBars = 100;
    static constexpr std::array<Step, 8> steps = {{{1min, "minute"},
                                                   {10min, "10 minutes"},
                                                   {1h, "hour"},
                                                   {6h, "6 hours"},
                                                   {24h, "day"},
                                                   {168h, "week"},
                                                   {720h, "30 days"},
                                                   {8760h, "365 days"}}};
    return *std::find_if(steps.begin(), steps.end() - 1,
                         [&](const Step& step) { return period.length() <= step.length * mostBars; });
}

std::vector<Happenings> failuresByClass(const failures::Reliability& reliability) {
    const failures::ClassTones tones(*reliability.outages);
    std::map<std::pair<OutageClass, Tone>, Happenings> byClass;
    for (const auto at : reliability.failures) {
        const auto& outage = reliability.outage(at);
        const auto tone = tones.of(outage);
        const auto kind = tone == termOf(outage.kind).tone ? termOf(outage.kind)
                                                           : Term{"", failures::classLabelOf(outage), tone};
        byClass.try_emplace({outage.kind, tone}, Happenings{kind})
            .first->second.times.push_back(outage.start);
    }
    return valuesOf(std::move(byClass));
}

std::vector<Happenings> faultsByAction(const verdicts::Verdicts& verdicts, const Period& period) {
    std::map<NodeAction, Happenings> byAction;
    for (const auto at : verdicts.shown) {
        for (const auto& episode : verdicts.all[at].history) {
            if (const auto time = episode.first().when.time; episode.counts && time && period.has(*time)) {
                const auto action =
                    verdicts.all[at].isReason(episode) ? *episode.action : NodeAction::healthy;
                const auto kind =
                    action == NodeAction::healthy ? Term{"", "Over", Tone::good} : termOf(action);
                byAction.try_emplace(action, Happenings{kind}).first->second.times.push_back(*time);
            }
        }
    }
    return valuesOf(std::move(byAction));
}

/// Returns the height of the tallest stack.
double stackBars(Chart& chart, std::span<const Happenings> kinds, double width) {
    std::map<double, double> heights;
    for (const auto& [kind, times] : kinds) {
        std::map<double, double> counts;
        for (const auto time : times) {
            ++counts[(std::floor(secondsOf(time) / width) + 0.5) * width];
        }
        auto& series = chart.series.emplace_back(Series{Series::Style::bars, kind.tone, {}, width});
        for (const auto& [middle, count] : counts) {
            auto& height = heights[middle];
            series.points.push_back({middle, height + count, {}, height});
            height += count;
        }
    }
    return maxOf(heights, [](const auto& entry) { return entry.second; });
}

std::vector<Guide> linesAcross(const failures::Reliability& reliability, std::span<const Note> notes,
                               const Period& period) {
    constexpr std::size_t mostLabelled = 4;
    std::vector<Guide> guides;
    // More labels would hide the bars.
    std::size_t labels = 0;
    const auto add = [&](std::string label, Time time, Tone tone) {
        if (period.has(time) && labels++ < mostLabelled) {
            guides.push_back(
                {.label = std::move(label), .at = secondsOf(time), .tone = tone, .dashed = true});
        }
    };
    for (const auto& event : reliability.outages->events) {
        if (event.kind == failures::SharedEvent::Kind::site && !event.outages.empty()) {
            add(event.reason == failures::Reason::maintenance ? "Site maintenance" : "Site outage",
                reliability.outage(event.outages[event.outages.size() / 2]).start, Tone::plain);
        }
    }
    labels = 0;
    for (std::size_t at = 0; at < notes.size(); ++at) {
        if (notes[at].about.since) {
            add(fmt::format("Note {}", at + 1), *notes[at].about.since, Tone::accent);
        }
    }
    return guides;
}

} // namespace

Figure timelineOf(const Request& request, const verdicts::Verdicts& verdicts) {
    const auto period = periodCovered(request);
    const auto reliability = failures::reliabilityFor(request);
    const bool hasFailures = !reliability->failures.empty();
    const auto kinds = !period       ? std::vector<Happenings>()
                       : hasFailures ? failuresByClass(*reliability)
                                     : faultsByAction(verdicts, *period);
    if (kinds.empty() || period->length() < std::chrono::minutes(1)) {
        return {.absence = "Nothing has happened at a known time"};
    }
    const auto step = stepOver(*period);
    const double width = secondsOf(step.length);
    const auto* what = hasFailures ? "Failures" : "New faults";
    Chart chart{
        failures::axisOver({timeFromSeconds(std::floor(secondsOf(period->start) / width) * width),
                            timeFromSeconds((std::floor(secondsOf(period->end) / width) + 1) * width)}),
        {what, 0, 1, Axis::Scale::count}};
    chart.guides = linesAcross(*reliability, *verdicts.notes, *period);
    chart.y.max = stackBars(chart, kinds, width) * (chart.guides.empty() ? 1.08 : 1.25);
    return {fmt::format("{} in each {}", what, step.name), std::move(chart),
            mapped(kinds, [](const Happenings& each) {
                return LegendEntry{each.kind.tone, std::string(each.kind.label)};
            })};
}

} // namespace faultline::summary
