#include "core/features/verdicts/timeline.h"

#include "core/features/failures/present/describe.h"
#include "core/features/failures/present/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::verdicts {
namespace {

using Lane = Moment::Lane;
constexpr std::size_t mostInLane = 400;
constexpr std::array<std::string_view, 6> laneNames = {"Tests", "Checks", "Log", "Outages", "Jobs", "Notes"};

Tone toneOfRun(const outliers::Grading& test, std::optional<double> value) {
    const auto past = [&](std::optional<double> line) { return line && test.fleet->isWorse(*value, *line); };
    if (!value) {
        return Tone::unknown;
    }
    if (test.fleet->isOutcome() ? *value != 0 : past(test.thresholds.ghr)) {
        return Tone::bad;
    }
    return past(test.thresholds.warn) ? Tone::warning : Tone::good;
}

void addTests(const Grounds& grounds, NodeId node, std::vector<Moment>& moments) {
    for (const auto& test : grounds.outliers.tests) {
        const auto at = test->placeOf(node);
        for (const auto& run : at ? test->fleet->subjects[*at].runs : std::vector<outliers::PastRun>()) {
            const auto* outcome = run.value == 0.0 ? "passed" : "failed";
            if (run.time) {
                moments.push_back(
                    {Lane::tests,
                     {*run.time, *run.time},
                     toneOfRun(*test, run.value),
                     test->fleet->title() + ": " +
                         (!run.value
                              ? "no result"
                              : (test->fleet->isOutcome() ? outcome : test->fleet->quantity(*run.value))),
                     run.evidence});
            }
        }
    }
    const auto& runs = grounds.nccl->runsOfNode[indexOf(node)];
    for (const auto at : std::span(runs).first(std::min(runs.size(), mostInLane))) {
        const auto& run = grounds.nccl->judgement.runs[at];
        if (const auto time = grounds.nccl->snapshot().run(run.id).time) {
            moments.push_back({Lane::tests,
                               {*time, *time},
                               termOf(run.status).tone,
                               "NCCL of " + grounds.nccl->snapshot().list(run.nodes, 2) + ": " +
                                   std::string(termOf(run.status).key),
                               run.evidence});
        }
    }
}

/// A burst is one moment.
void addSigns(const health::Signs& signs, NodeId node, std::vector<Moment>& moments) {
    std::map<const void*, std::size_t> open;
    const auto own = signs.of(node);
    const auto first = moments.size();
    for (auto sign = own.rbegin(); sign != own.rend(); ++sign) {
        const bool logged = sign->kind == health::Sign::Kind::line;
        if (!sign->time || (logged && moments.size() - first >= mostInLane)) {
            continue;
        }
        const void* kind =
            logged ? static_cast<const void*>(signs.log->kind(sign->at).signature) : sign->illness;
        if (const auto found = open.find(kind);
            found != open.end() &&
            abs(moments[found->second].period.start - *sign->time) < std::chrono::hours(1)) {
            moments[found->second].period.start = std::min(moments[found->second].period.start, *sign->time);
            continue;
        }
        open[kind] = moments.size();
        moments.push_back({logged ? Lane::log : Lane::checks,
                           {*sign->time, *sign->time},
                           sign->tone,
                           signs.wordsOf(*sign),
                           signs.evidenceOf(*sign)});
    }
}

void addWork(const Grounds& grounds, NodeId node, std::vector<Moment>& moments) {
    const auto& outages = grounds.correlation().outages();
    for (const auto& outage : outages.all) {
        if (outage.node == node) {
            const auto evidence = failures::evidenceOf(outages, outage);
            const auto cause = failures::causeOf(outages, outage);
            moments.push_back(
                {Lane::outages, outages.periodOf(outage), termOf(outage.kind).tone,
                 fmt::format("{} outage{}", termOf(outage.kind).label, cause.empty() ? "" : ": ") + cause,
                 evidence.empty() ? std::nullopt : std::optional(evidence[0])});
        }
    }
    const auto trials = grounds.holes().trials->on(node);
    for (const auto at : trials.last(std::min(trials.size(), mostInLane))) {
        const auto& trial = grounds.holes().trials->all[at];
        const auto toneOfDeath = grounds.holes().culprits[at] == node ? Tone::bad : Tone::warning;
        const bool stepDied = trial.died() && trial.job->state == "COMPLETED";
        moments.push_back(
            {Lane::jobs, trial.period, trial.died() ? toneOfDeath : Tone::plain,
             fmt::format("Job {}: {}", trial.job->id, stepDied ? "a step died" : trial.job->state),
             trial.job->evidence});
    }
}

} // namespace

std::vector<const Note*> notesOn(const Verdicts& verdicts, const Verdict& verdict) {
    std::vector<const Note*> notes;
    for (const auto& note : *verdicts.grounds.notes) {
        if (note.page.empty() && std::ranges::any_of(note.about.nodes, [&](const std::string& name) {
                return verdict.node == noNode ? name == verdict.stranger
                                              : verdicts.snapshot().findNode(name) == verdict.node;
            })) {
            notes.push_back(&note);
        }
    }
    return notes;
}

TimelinePtr timelineOf(const Verdicts& verdicts, NodeId node) {
    std::vector<Moment> moments;
    addTests(verdicts.grounds, node, moments);
    addSigns(verdicts.grounds.signs(), node, moments);
    addWork(verdicts.grounds, node, moments);
    for (const auto* note : notesOn(verdicts, verdicts.of(node))) {
        if (const auto since = note->about.since) {
            moments.push_back(
                {Lane::notes, {*since, note->about.until.value_or(*since)}, Tone::accent, note->text});
        }
    }
    std::ranges::stable_sort(moments, {}, [](const Moment& moment) { return moment.period.start; });
    return std::make_shared<const std::vector<Moment>>(std::move(moments));
}

Figure timelineFigure(const TimelinePtr& timeline) {
    Figure figure{"Its timeline (UTC)"};
    if (timeline->empty()) {
        figure.absence = "Nothing of it has a date";
        return figure;
    }
    Period span{timeline->front().period.start,
                std::ranges::max(*timeline, {}, [](const Moment& m) { return m.period.end; }).period.end};
    const auto margin = std::max<Duration>(span.length() / 25, std::chrono::minutes(1));
    Lanes lanes{failures::axisOver({span.start - margin, span.end + margin})};
    lanes.x.label.clear();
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
