#include "core/features/verdicts/timeline.h"

#include "core/features/failures/present/figures.h"
#include "core/features/notes/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::verdicts {
namespace {

using Lane = Moment::Lane;
constexpr std::array<std::string_view, 6> laneNames = {"Tests", "Checks", "Log", "Outages", "Jobs", "Notes"};

} // namespace

std::vector<const Note*> notesOn(const Verdicts& verdicts, const Verdict& verdict) {
    std::vector<const Note*> notes;
    for (const auto& note : *verdicts.notes) {
        if (verdict.node == noNode
                ? note.page.empty() && std::ranges::count(note.about.nodes, verdict.unknownHost) > 0
                : isNoteOn(note, verdicts.snapshot(), verdict.node)) {
            notes.push_back(&note);
        }
    }
    return notes;
}

TimelinePtr timelineOf(const Verdicts& verdicts, NodeId node) {
    std::vector<Moment> moments;
    for (const auto* each : allFeatures()) {
        if (each->timeline != nullptr && verdicts.waitedFor(each)) {
            each->timeline(verdicts.request, node, moments);
        }
    }
    std::ranges::stable_sort(
        moments, {}, [](const Moment& moment) { return std::pair(moment.period.start, moment.lane); });
    return std::make_shared<const std::vector<Moment>>(std::move(moments));
}

Figure timelineFigure(const TimelinePtr& timeline) {
    Figure figure{"Its timeline"};
    if (timeline->empty()) {
        figure.absence = "Nothing of it has a date";
        return figure;
    }
    Period span{timeline->front().period.start,
                std::ranges::max(*timeline, {}, [](const Moment& m) { return m.period.end; }).period.end};
    const auto margin = std::max<Duration>(span.length() / 25, std::chrono::minutes(1));
    Lanes lanes{failures::axisOver({span.start - margin, span.end + margin})};
    std::map<Lane, std::uint32_t> rows;
    std::ranges::for_each(*timeline, [&](const Moment& moment) { rows[moment.lane]; });
    for (auto& [lane, row] : rows) {
        row = static_cast<std::uint32_t>(lanes.rows.size());
        lanes.rows.push_back({std::string(laneNames.at(indexOf(lane))), {}, row > 0});
    }
    for (std::uint32_t at = 0; at < timeline->size(); ++at) {
        const auto& moment = (*timeline)[at];
        const bool isJob = moment.lane == Lane::jobs;
        (isJob && moment.tone != Tone::bad ? lanes.backdrop : lanes.bars)
            .push_back({rows[moment.lane],
                        secondsOf(moment.period.start),
                        secondsOf(moment.period.end),
                        moment.tone,
                        {{}, at},
                        !isJob});
    }
    std::ranges::stable_partition(lanes.bars, [](const Lanes::Bar& bar) { return bar.tone != Tone::bad; });
    figure.body = std::move(lanes);
    figure.explain = [timeline](std::uint32_t key) {
        return displayTime(timeline->at(key).period.start) + "\n" + timeline->at(key).text;
    };
    return figure;
}

Table timelineTable(const TimelinePtr& timeline) {
    std::vector<Value::List> rows;
    for (const auto& moment : *timeline) {
        if (moment.lane != Lane::jobs || moment.tone != Tone::plain) {
            rows.push_back({moment.period.start, Term{"", laneNames.at(indexOf(moment.lane)), moment.tone},
                            moment.text});
        }
    }
    return tableOf("Its timeline", {{"time", "Time"}, {"lane", "From"}, {"text", "What"}}, std::move(rows));
}

} // namespace faultline::verdicts
