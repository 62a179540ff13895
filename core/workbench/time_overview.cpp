#include "core/workbench/time_overview.h"

#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/features/correlation/feature.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/failures/feature.h"
#include "core/features/logs/present/describe.h"
#include "core/features/telemetry/feature.h"

#include <fmt/format.h>

namespace faultline {
namespace {

using Times = DatedRecords::Times;

Times sortedTimes(std::vector<Time> times) {
    std::ranges::sort(times);
    return {std::make_shared<const std::vector<Time>>(std::move(times))};
}

/// The first kind that has any record is the one that is drawn.
void addKind(DatedRecords& records, std::string_view title, std::string_view noun, std::vector<Times> all,
             std::vector<Times> failed = {}) {
    std::erase_if(all, [](const Times& each) { return each.times->empty(); });
    for (const auto& each : all) {
        const auto dated = std::ranges::find_if_not(*each.times, isOffset);
        records.spans.push_back(
            {dated == each.times->end() ? each.times->front() : *dated, each.times->back()});
    }
    if (records.all.empty()) {
        records = {std::move(records.spans), title, noun, std::move(all), std::move(failed)};
    }
}

void addJobs(DatedRecords& records, std::span<const Job> jobs) {
    std::vector<Time> starts;
    std::vector<Time> failed;
    for (const auto& job : jobs) {
        if (job.start) {
            starts.push_back(*job.start);
            if (job.state == "FAILED" || job.state == "NODE_FAIL" || job.state == "OUT_OF_MEMORY") {
                failed.push_back(*job.start);
            }
        }
    }
    if (!starts.empty()) {
        const auto end = std::ranges::max(jobs, {}, &Job::end).end.value_or(starts.back());
        records.spans.push_back({end, end});
    }
    addKind(records, "Jobs started", "job", {sortedTimes(std::move(starts))},
            {sortedTimes(std::move(failed))});
}

void addSensors(DatedRecords& records, const telemetry::Readings& readings) {
    std::map<const void*, Times> shared;
    for (const auto& gauge : readings.gauges) {
        for (const auto& channel : gauge.channels) {
            ++shared.try_emplace(channel.times.get(), Times{channel.times, 0, gauge.interval * 5 / 4})
                  .first->second.weight;
        }
    }
    addKind(records, "Sensors reporting", "sensor", valuesOf(std::move(shared)));
}

void addResults(DatedRecords& records, const Records& all) {
    auto times = mappedIfPresent(all.checks, &CheckResult::time);
    append(times, mappedIfPresent(all.ncclRuns, &NcclRun::time));
    for (const auto& measured : all.measurements) {
        append(times, mappedIfPresent(measured.readings, &Reading::time));
    }
    addKind(records, "Results", "result", {sortedTimes(std::move(times))});
}

DatedRecords collectDated(const std::shared_ptr<const Snapshot>& snapshot,
                          const telemetry::ReadingsPtr& readings) {
    DatedRecords records;
    addJobs(records, snapshot->records().jobs);
    if (readings) {
        addSensors(records, *readings);
    }
    addResults(records, snapshot->records());
    return records;
}

std::vector<std::size_t> countInBins(std::span<const Times> lists, const TimeBins& bins) {
    std::vector<std::size_t> counts(TimeBins::count);
    for (const auto& [times, weight, holds] : lists) {
        std::size_t firstFree = 0;
        for (auto at = std::ranges::lower_bound(*times, bins.from - holds.value_or(Duration()));
             at != times->end() && *at <= bins.to; ++at) {
            const auto first = *bins.binOf(std::max(*at, bins.from));
            const auto last = *bins.binOf(std::min(*at + holds.value_or(Duration()), bins.to));
            for (auto bin = holds ? std::max(first, firstFree) : first; bin <= last; ++bin) {
                counts[bin] += weight;
            }
            firstFree = last + 1;
        }
    }
    return counts;
}

/// A point's key is its bin, plus `firstKey`.
void addCounts(Figure& figure, const TimeBins& bins, std::span<const std::size_t> counts, Series series,
               std::uint32_t firstKey = 0) {
    auto& chart = std::get<Chart>(figure.body);
    series.barWidth = secondsOf(bins.width());
    for (std::uint32_t bin = 0; bin < counts.size(); ++bin) {
        if (const auto count = static_cast<double>(counts[bin]); count > 0) {
            series.points.push_back(
                {secondsOf(bins.start(bin)) + (series.barWidth / 2), count, {{}, firstKey + bin}});
            chart.y.max = std::max(chart.y.max, count * 1.3);
        }
    }
    chart.series.push_back(std::move(series));
}

Figure emptyStrip(const TimeBins& bins) {
    return {"", Chart{bins.axis(), {"Count", 0.5, 10, Axis::Scale::logCount}}};
}

Figure recordsOverTime(const DatedRecords& records, const TimeBins& bins) {
    auto figure = emptyStrip(bins);
    const auto all = countInBins(records.all, bins);
    const auto failed = countInBins(records.failed, bins);
    figure.title = fmt::format("{} in each {}", records.title, displayDuration(bins.width()));
    addCounts(figure, bins, all, {Series::Style::bars, Tone::plain});
    if (!records.failed.empty()) {
        addCounts(figure, bins, failed, {Series::Style::bars, Tone::warning});
        figure.legend = {{Tone::plain, fmt::format("any {}", records.noun)}, {Tone::warning, "failed"}};
    }
    figure.explain = [bins, all, failed, noun = records.noun](std::uint32_t bin) {
        return fmt::format("{}\n{}{}", bins.describe(bin), counted(all[bin], noun),
                           failed[bin] > 0 ? fmt::format(", of which {} failed", failed[bin]) : "");
    };
    return figure;
}

void addFailures(Figure& figure, const failures::Outages& outages, const Scope& scope, const TimeBins& bins) {
    const ScopeFilter filter(scope, outages.snapshot());
    const auto starts = sortedTimes(mappedIfPresent(outages.all, [&](const failures::Outage& outage) {
        return outages.isFailure(outage) && filter.has(outage.node) ? std::optional(outage.start)
                                                                    : std::nullopt;
    }));
    if (starts.times->empty()) {
        return;
    }
    const bool alone = figure.title.empty();
    const auto counts = countInBins(std::span(&starts, 1), bins);
    addCounts(figure, bins, counts, {alone ? Series::Style::bars : Series::Style::points, Tone::notice},
              TimeBins::count);
    figure.title =
        alone ? "Failures in each " + displayDuration(bins.width()) : figure.title + ", and failures";
    figure.legend.push_back({Tone::notice, "failures"});
    figure.explain = [ofOthers = figure.explain, counts, bins](std::uint32_t key) -> Phrase {
        return key < TimeBins::count ? ofOthers(key)
                                     : bins.describe(key - TimeBins::count) + "\n" +
                                           counted(counts[key - TimeBins::count], "failure");
    };
}

bool hasLinesOnClock(const CaseTime& time) {
    return time.lines && time.lines->backdrop->bins;
}

Figure completeStrip(const CaseTime& time, Figure figure, const TimeBins& bins) {
    if (!hasLinesOnClock(time)) {
        figure = time.records && !time.records->all.empty() ? recordsOverTime(*time.records, bins)
                                                            : emptyStrip(bins);
    }
    std::get<Chart>(figure.body).x = bins.axis();
    if (time.outages) {
        addFailures(figure, *time.outages, time.scope, bins);
    }
    if (figure.title.empty()) {
        figure.title = "No failure in this time";
    }
    if (time.scope.since || time.scope.until) {
        figure.selected = {secondsOf(time.scope.since.value_or(bins.from)),
                           secondsOf(time.scope.until.value_or(bins.to))};
    }
    return figure;
}

void addIncidents(CaseFlags& found, const correlation::CorrelationPtr& correlation) {
    for (const auto& incident : correlation->incidents) {
        found.flags.push_back(
            {AxisFlag::Kind::incident, incident.period, Tone::notice,
             [correlation, &incident] { return correlation::sentenceOf(*correlation, incident); }});
        found.targets.push_back({"", failures::namesOf(correlation->outages(), incident.outages)});
    }
}

} // namespace

DatedRecordsPtr datedRecordsOf(const verdicts::Verdicts& verdicts) {
    const auto& request = verdicts.request;
    const bool withSensors =
        !request.snapshot->records().telemetry.empty() && verdicts.waitedFor(&telemetry::feature);
    return request.cached<collectDated>(request.snapshot,
                                        withSensors ? telemetry::readingsFor(request) : nullptr);
}

std::optional<Period> CaseTime::span() const {
    auto spans = records ? records->spans : std::vector<Period>();
    if (hasLinesOnClock(*this)) {
        spans.push_back({lines->backdrop->bins->from, lines->backdrop->bins->to});
    }
    if (outages && outages->span) {
        spans.push_back(*outages->span);
    }
    const auto isUndated = [](const Period& period) { return isOffset(period.start); };
    if (!std::ranges::all_of(spans, isUndated)) {
        std::erase_if(spans, isUndated);
    }
    if (spans.empty()) {
        return std::nullopt;
    }
    const Period whole{std::ranges::min(spans, {}, &Period::start).start,
                       std::ranges::max(spans, {}, &Period::end).end};
    return whole.length() > Duration() ? std::optional(whole) : std::nullopt;
}

Figure CaseTime::overview() const {
    const auto whole = span().value();
    // The lines were counted already, in bins of their own extent.
    auto figure = hasLinesOnClock(*this)
                      ? completeStrip(*this, logs::overview(lines), {whole.start, whole.end})
                      : completeStrip(*this, {}, TimeBins::around(whole));
    auto& axis = std::get<Chart>(figure.body).x;
    axis.min = secondsOf(whole.start);
    axis.max = secondsOf(whole.end);
    figure.zoomedTo = [time = *this](const Period& period) {
        const auto bins = TimeBins::around(period);
        return completeStrip(time,
                             hasLinesOnClock(time)
                                 ? logs::linesOverTime(bins, logs::countsIn(time.lines->query, bins))
                                 : Figure(),
                             bins);
    };
    return figure;
}

CaseFlags flagsOf(const verdicts::VerdictsPtr& verdicts) {
    CaseFlags found;
    for (const auto& note : *verdicts->notes) {
        if (const auto start = note.about.since ? note.about.since : note.about.until) {
            found.flags.push_back({AxisFlag::Kind::note,
                                   {*start, note.about.until.value_or(*start)},
                                   Tone::accent,
                                   [text = note.text] { return Phrase(text); }});
            found.targets.push_back({note.about.nodes.size() == 1 ? note.about.nodes[0] : ""});
        }
    }
    if (verdicts->waitedFor(&failures::feature)) {
        addIncidents(found, correlation::correlationFor(verdicts->request));
    }
    for (const auto at : verdicts->shown) {
        const auto& verdict = verdicts->all[at];
        for (const auto* episode : verdict.reasons()) {
            if (const auto time = episode->first().when.time) {
                const auto host = verdicts->hostOf(verdict);
                found.flags.push_back({AxisFlag::Kind::fault,
                                       {*time, *time},
                                       termOf(*episode->action).tone,
                                       [verdicts, host, episode] {
                                           return Phrase(host) + fmt::format(": {} ({})", episode->title(),
                                                                             termOf(*episode->action).key);
                                       }});
                found.targets.push_back({host.name});
            }
        }
    }
    return found;
}

} // namespace faultline
