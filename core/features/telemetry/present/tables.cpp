#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/present/describe.h"
#include "core/features/telemetry/frame_steps.h"
#include "core/features/telemetry/present/describe.h"
#include "core/stats/pearson.h"
#include "core/stats/summary.h"

#include <algorithm>
#include <set>

namespace faultline::telemetry {
namespace {

Value memberValue(const Frame& frame, std::size_t member) {
    const auto& name = frame.members[member].name;
    return frame.level == nodeLevel && frame.members[member].ref ? Value(Host{name}) : Value(name);
}

Value medianOrNull(std::vector<double> values) {
    return values.empty() ? Value() : Value(stats::median(std::move(values)));
}

Ref refOfSensor(const StuckSensor& sensor) {
    return sensor.node ? Ref(*sensor.node) : Ref();
}

/// Sets how the columns with these keys are shown.
Table styled(Table table, std::string_view keys, int decimals, Audience audience = Audience::everyone) {
    for (auto& column : table.columns) {
        if (std::ranges::count(words(keys), column.key) > 0) {
            column.decimals = decimals;
            column.audience = audience;
        }
    }
    return table;
}

Value::List signalRow(const Signal& signal) {
    Value::List row{signal.name,
                    textOrNull(signal.unit),
                    signal.gauge != nullptr ? Value(signal.summed ? "sum" : "mean") : Value(),
                    signal.memberCount(),
                    signal.covered.start,
                    signal.covered.end};
    if (signal.gauge == nullptr) {
        row.resize(row.size() + 5);
        return row;
    }
    Channel all{.least = HUGE_VAL, .greatest = -HUGE_VAL};
    std::size_t sensors = 0;
    for (const auto& own : *signal.channels) {
        for (const auto* channel : own) {
            ++sensors;
            all.samples += channel->samples;
            all.total += channel->total;
            all.least = std::min(all.least, channel->least);
            all.greatest = std::max(all.greatest, channel->greatest);
        }
    }
    row.insert(row.end(),
               {sensors, all.samples, all.least, all.total / static_cast<double>(all.samples), all.greatest});
    return row;
}

} // namespace

Table signalTable(const FramePtr& frame) {
    auto rows = mapped(frame->metrics, signalRow);
    return styled(tableOf("Metrics, and their sensors' readings over all time",
                          {{"metric", "Metric"},
                           {"unit", "Unit"},
                           {"combined", "As a"},
                           {"components", "Components"},
                           {"first", "From"},
                           {"last", "To"},
                           {"sensors", "Sensors"},
                           {"samples", "Samples"},
                           {"min", "Min"},
                           {"mean", "Mean"},
                           {"max", "Max"}},
                          std::move(rows)),
                  "components first last", 0, Audience::programs);
}

Table seriesTable(const FramePtr& frame) {
    constexpr std::size_t mostCells = 50'000'000;
    std::optional<Period> whole;
    std::ranges::for_each(frame->metrics, [&](const Signal& each) { widen(whole, each.covered); });
    const auto bins = Bins::over(*whole, frame->step);
    if (bins.count > mostCells / frame->members.size() / frame->metrics.size()) {
        fail("the series would have more than {}. Select less, or a coarser level or resolution",
             counted(mostCells, "value"));
    }
    struct Content {
        /// By member and then signal.
        std::vector<std::vector<Binned>> values;
        std::vector<std::pair<std::size_t, std::size_t>> rows;
    };
    const auto content = std::make_shared<Content>();
    for (std::size_t member = 0; member < frame->members.size(); ++member) {
        auto& own = content->values.emplace_back();
        for (std::size_t signal = 0; signal < frame->metrics.size(); ++signal) {
            own.push_back(frame->series(signal, member, bins));
        }
        for (std::size_t bin = 0; bin < bins.count; ++bin) {
            if (std::ranges::any_of(own, [&](const Binned& series) { return !stats::isGap(series[bin]); })) {
                content->rows.emplace_back(member, bin);
            }
        }
    }
    Table table{"Series",
                content->rows.size(),
                {{"time", "Time", [=](std::size_t row) { return bins.start(content->rows[row].second); }},
                 {"component", "Component",
                  [=](std::size_t row) { return memberValue(*frame, content->rows[row].first); }}}};
    for (std::size_t signal = 0; signal < frame->metrics.size(); ++signal) {
        table.columns.push_back(
            {frame->metrics[signal].name, frame->metrics[signal].label(), [=](std::size_t row) {
                 const auto [member, bin] = content->rows[row];
                 return Value(content->values[member][signal][bin]);
             }});
    }
    return table;
}

Table correlationTable(const CorrelationsPtr& correlations, std::span<const Lagged> lags, double alpha) {
    const auto of = [=](const auto& describe) {
        return [=](std::size_t row) { return Value(describe(correlations->pairs[row])); };
    };
    const auto* frame = correlations->frame.get();
    using C = const Coefficient&;
    auto table =
        failures::withSmallChances({"Correlations",
                                    correlations->pairs.size(),
                                    {{"a", "A", of([frame](C c) { return frame->metrics[c.pair.a].name; })},
                                     {"b", "B", of([frame](C c) { return frame->metrics[c.pair.b].name; })},
                                     {"r", "r", of([](C c) { return c.r; }), 3},
                                     {"n", "Bins", of([](C c) { return c.n; })},
                                     {"p", "p", of([](C c) { return c.p; })}}});
    const auto found = std::make_shared<std::map<std::pair<std::size_t, std::size_t>, Lagged::Step>>();
    for (const auto& lagged : lags) {
        if (lagged.strongest) {
            (*found)[{lagged.pair.a, lagged.pair.b}] = *lagged.strongest;
        }
    }
    const auto ofLag = [&](auto describe) {
        return of([=](C c) {
            const auto entry = found->find({c.pair.a, c.pair.b});
            return entry == found->end() ? Value() : Value(describe(entry->second));
        });
    };
    using S = const Lagged::Step&;
    constexpr auto programs = Audience::programs;
    table.columns.insert(table.columns.end(),
                         {{"lag_s", "Lag, s", ofLag([](S step) { return secondsOf(step.lag); }), 0, programs},
                          {"lag", "B follows by", ofLag([](S step) { return displayDuration(step.lag); }), 0,
                           Audience::people},
                          {"lag_r", "r there", ofLag([](S step) { return step.r; }), 3},
                          {"reason", "Reason", of([](C c) { return textOrNull(c.reason); }), 0, programs},
                          {"note", "Note", of([alpha](C c) {
                               return c.r && c.couldBeChance(alpha) ? std::string("could be chance")
                                                                    : c.reason;
                           }),
                           0, Audience::people}});
    return table;
}

Table memberTable(const FramePtr& frame, SignalPair pair) {
    const auto bins = frame->binsOf(pair.a).shared(frame->binsOf(pair.b));
    std::vector<Value::List> rows;
    std::vector<Ref> refs;
    for (std::size_t member = 0; bins.count > 0 && member < frame->members.size(); ++member) {
        if (frame->metrics[pair.a].has[member] && frame->metrics[pair.b].has[member]) {
            const auto moments = stats::Comoments::of(frame->series(pair.a, member, bins),
                                                      frame->series(pair.b, member, bins));
            rows.push_back({memberValue(*frame, member), moments.r(), moments.count});
            refs.push_back(frame->members[member].ref);
        }
    }
    auto table = tableOf("Within each " + frame->noun(),
                         {{"component", "Component"}, {"r", "r"}, {"n", "Bins"}}, std::move(rows), 3);
    table.ref = [refs](std::size_t row) { return refs[row]; };
    return table;
}

Table pairTable(const MemberPairsPtr& paired) {
    return {fmt::format("{} between {}s", paired->frame->metrics[paired->signal].name, paired->frame->noun()),
            paired->pairs.size(),
            {{"a", "A", [=](std::size_t row) { return memberValue(*paired->frame, paired->pairs[row].a); }},
             {"b", "B", [=](std::size_t row) { return memberValue(*paired->frame, paired->pairs[row].b); }},
             {"r", "r", [=](std::size_t row) { return paired->pairs[row].r; }, 3},
             {"n", "Bins", [=](std::size_t row) { return paired->pairs[row].n; }}},
            [=](std::size_t row) { return paired->frame->members[paired->pairs[row].a].ref; }};
}

Table peerTable(const ComparisonsPtr& peers, std::optional<std::size_t> comparison) {
    std::vector<Value::List> rows;
    std::vector<Ref> refs;
    for (std::size_t at = 0; at < peers->size(); ++at) {
        const auto& each = (*peers)[at];
        const auto& frame = *each.frame;
        const auto& signal = frame.metrics[each.signal];
        for (const auto& sensor : frame.stuck) {
            if (comparison == at && sensor.metric == signal.name) {
                rows.push_back({sensor.component, frame.level, signal.name,
                                Term{"stuck_sensor", "Stuck sensor", Tone::notice}, Value(), sensor.usual,
                                textOrNull(signal.unit), Value(), Value(), Value()});
                refs.push_back(refOfSensor(sensor));
            }
        }
        for (const auto& standing : each.standings) {
            if (comparison ? comparison != at : !standing.standsOut) {
                continue;
            }
            const auto finding = signal.is(SensorKind::temperature) ? Term{"hot", "Hot", Tone::warning}
                                 : standing.offset > 0 ? Term{"more_power", "More power", Tone::warning}
                                                       : Term{"less_power", "Less power", Tone::warning};
            rows.push_back({memberValue(frame, standing.member), frame.level, signal.name,
                            standing.standsOut ? Value(finding) : Value(), standing.offset, standing.expected,
                            textOrNull(signal.unit), standing.z,
                            each.load ? Value(frame.metrics[*each.load].name) : Value(), standing.bins});
            refs.push_back(frame.members[standing.member].ref);
        }
    }
    auto table = tableOf(comparison ? "Against their peers" : "Unlike their peers",
                         {{"component", "Component"},
                          {"level", "Level"},
                          {"metric", "Metric"},
                          {"finding", "Finding"},
                          {"offset", "Off by"},
                          {"expected", "Peers"},
                          {"unit", "Unit"},
                          {"modified_z", "Score"},
                          {"load", "At like"},
                          {"n", "Bins"}},
                         std::move(rows), 1);
    table.ref = [refs](std::size_t row) { return refs[row]; };
    return styled(std::move(table), comparison ? "level metric load" : "level", 0, Audience::programs);
}

Table stuckSensorTable(const Frame& frame) {
    constexpr std::array<Term, 3> kinds = {{{"constant", "One value", Tone::notice},
                                            {"zero", "Zero", Tone::notice},
                                            {"impossible", "Impossible", Tone::notice}}};
    std::vector<Value::List> rows;
    std::vector<Ref> refs;
    for (const auto& sensor : frame.stuck) {
        rows.push_back({sensor.component, sensor.metric, kinds.at(indexOf(sensor.kind)), sensor.value,
                        sensor.usual, textOrNull(sensor.unit), sensor.badReadings, sensor.readings,
                        sensor.period.start, sensor.period.end, frame.snapshot().cite(sensor.evidence)});
        refs.push_back(refOfSensor(sensor));
    }
    auto table = tableOf("Stuck sensors",
                         {{"component", "Component"},
                          {"metric", "Metric"},
                          {"kind", "Reads"},
                          {"value", "Value"},
                          {"usual", "Like sensors"},
                          {"unit", "Unit"},
                          {"bad_readings", "Readings"},
                          {"readings", "Of"},
                          {"since", "Since"},
                          {"until", "Until"},
                          {"evidence", "Evidence"}},
                         std::move(rows), 1);
    table.ref = [refs](std::size_t row) { return refs[row]; };
    return styled(std::move(table), "until evidence", 0, Audience::programs);
}

Table courseTable(const CoursesPtr& courses) {
    std::vector<Value::List> rows;
    for (const auto& course : *courses) {
        const auto& signal = course.frame->metrics[course.signal];
        const auto& before = course.before;
        rows.push_back({signal.name, course.frame->level, before.failures, secondsOf(course.lead),
                        displayDuration(course.lead), before.failures > 0 ? Value(before.mean) : Value(),
                        before.margin, textOrNull(signal.unit)});
    }
    auto table = tableOf("Just before failures",
                         {{"metric", "Metric"},
                          {"level", "Level"},
                          {"failures", "Failures"},
                          {"lead_s", "Seconds"},
                          {"lead", "In the last"},
                          {"difference", "Above peers"},
                          {"margin", "± (95%)"},
                          {"unit", "Unit"}},
                         std::move(rows));
    return styled(styled(std::move(table), "lead_s", 0, Audience::programs), "lead", 0, Audience::people);
}

Table queueTable(const Frame& frame) {
    struct Queue {
        double coreHours = 0;
        std::vector<double> hours;
        std::vector<double> cores;
        std::vector<double> waits;
    };
    std::map<std::string, Queue> queues;
    std::set<const Job*> seen;
    for (const auto& own : jobsOf(frame)) {
        for (auto each : own) {
            each.share = 1;
            if (seen.insert(each.job).second) {
                auto& queue = queues[each.job->queue];
                queue.hours.push_back(secondsOf(each.period.length()) / 3600);
                queue.cores.push_back(each.cores());
                queue.coreHours += queue.hours.back() * each.cores();
                if (each.job->submit) {
                    queue.waits.push_back(secondsOf(each.period.start - *each.job->submit) / 3600);
                }
            }
        }
    }
    std::vector<Value::List> rows;
    rows.reserve(queues.size());
    for (const auto& [name, queue] : queues) {
        rows.push_back({textOrNull(name), queue.hours.size(), queue.coreHours, medianOrNull(queue.cores),
                        medianOrNull(queue.hours), medianOrNull(queue.waits)});
    }
    return styled(tableOf("Queues",
                          {{"queue", "Queue"},
                           {"jobs", "Jobs"},
                           {"cpu_time_h", "Core hours"},
                           {"median_cores", "Median cores"},
                           {"median_run_h", "Median run, h"},
                           {"median_wait_h", "Median wait, h"}},
                          std::move(rows)),
                  "cpu_time_h median_cores", 0);
}

Table eventTable(const Frame& frame) {
    const auto events = eventsOf(frame);
    const auto& log = *frame.outages->activity->log;
    std::vector<Value::List> rows;
    for (std::size_t kind = 0; kind < eventClasses.size(); ++kind) {
        std::size_t count = 0;
        std::vector<double> gaps;
        for (const auto& own : events) {
            const auto& lines = own.at(kind);
            count += lines.size();
            for (std::size_t at = 1; at < lines.size(); ++at) {
                gaps.push_back(secondsOf(log.clockTime(lines[at]) - log.clockTime(lines[at - 1])));
            }
        }
        if (count > 0) {
            rows.push_back({eventClasses.at(kind), count, medianOrNull(gaps),
                            gaps.empty() ? Value() : Value(std::ranges::max(gaps))});
        }
    }
    return tableOf("Events",
                   {{"metric", "Severity"},
                    {"count", "Messages"},
                    {"median_gap_s", "Median gap, s"},
                    {"longest_gap_s", "Longest gap, s"}},
                   std::move(rows), 1);
}

} // namespace faultline::telemetry
