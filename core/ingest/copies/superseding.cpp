#include "core/ingest/copies/superseding.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline::ingest {
namespace superseding {
namespace {

struct Span {
    Time first = Time::max();
    Time last = Time::min();

    void add(std::optional<Time> time) {
        first = std::min(first, time.value_or(first));
        last = std::max(last, time.value_or(last));
    }
    bool holds(Time time) const { return first <= time && time <= last; }
};

/// Tells an edit of a table from a new run or export, by the share of its rows that are unchanged.
class Revision {
public:
    /// Call it for every row of the next copy before any call of addPrevious().
    void addNext(std::optional<Time> time) { next_.add(time); }
    void addPrevious(std::optional<Time> time, bool isRepeated) {
        previous_.add(time);
        if (time && *time < next_.first) {
            before_.add(time);
        }
        ++rows_;
        repeated_ += isRepeated ? 1 : 0;
    }

    const Span& next() const { return next_; }
    bool isEdit() const { return repeated_ > 0 && repeated_ * 2 >= rows_; }
    /// Whether a row that only the previous copy has was deleted by an edit.
    bool struckOut(std::optional<Time> time) const {
        // A rolling export has moved on if it ends later or, in a quiet week, lacks several early times.
        const bool hasRolledOn = next_.last > previous_.last || before_.first < before_.last;
        return isEdit() && !(hasRolledOn && time && *time < next_.first);
    }

private:
    Span previous_;
    Span next_;
    /// The times of the previous copy's rows that come before the next copy's first.
    Span before_;
    std::size_t rows_ = 0;
    std::size_t repeated_ = 0;
};

std::string_view hostOf(const Records& records, NodeId node) {
    return records.hosts[indexOf(node)];
}

using Series = std::tuple<std::string_view, std::string_view, std::string>;
using Runs = std::set<std::pair<std::optional<Time>, std::optional<double>>>;

Series seriesOf(const Records& records, const Metric& metric, const Reading& reading) {
    return {metric.name, hostOf(records, reading.node), records.gpus[indexOf(reading.gpu)].label()};
}

std::map<Series, Runs> runsBySeries(const Records& records) {
    std::map<Series, Runs> runs;
    for (const auto& [metric, readings] : records.measurements) {
        for (const auto& reading : readings) {
            runs[seriesOf(records, metric, reading)].emplace(reading.time, reading.value);
        }
    }
    return runs;
}

void dropReadings(Records& old, const Succession& copies, Superseded& outcome) {
    const auto before = runsBySeries(*copies.previous);
    const auto now = runsBySeries(*copies.next);
    const auto isRepeated = [&](const Series& key, const Reading& reading) {
        return now.contains(key) && now.at(key).contains({reading.time, reading.value});
    };
    Revision revision;
    for (const auto& [key, runs] : now) {
        std::ranges::for_each(runs, [&](const auto& run) { revision.addNext(run.first); });
    }
    for (const auto& [metric, readings] : copies.previous->measurements) {
        // Passes repeat in a new run as well, so only measured numbers show an edit.
        for (const auto& reading :
             metric.kind == Metric::Kind::quantity ? std::span(readings) : std::span<const Reading>()) {
            revision.addPrevious(reading.time,
                                 isRepeated(seriesOf(*copies.previous, metric, reading), reading));
        }
    }
    // In a new run a value may repeat by chance, and must not be dropped from the earlier run.
    const bool repeatsAreCopies = revision.isEdit() || revision.next().first < revision.next().last;
    for (auto& series : old.measurements) {
        std::erase_if(series.readings, [&](const Reading& reading) {
            const auto key = seriesOf(old, series.metric, reading);
            if (isRepeated(key, reading)) {
                return repeatsAreCopies;
            }
            const bool wasOverwritten = now.contains(key) && now.at(key).rbegin()->first >= reading.time;
            const bool wasThere = before.contains(key) && before.at(key).begin()->first <= reading.time;
            const bool isStruckOut = wasThere && !wasOverwritten && revision.struckOut(reading.time);
            outcome.struckOut += isStruckOut ? 1 : 0;
            return isStruckOut;
        });
    }
    std::erase_if(old.measurements, [](const Measurements& series) { return series.readings.empty(); });
    outcome.isEdit = outcome.isEdit || revision.isEdit();
}

/// Drops only rows of the user's own table. A scheduler's are never wrong, and a snapshot merges repeats.
void dropListedFailures(Records& old, const Succession& copies, Superseded& outcome) {
    using Key = std::pair<std::string_view, Time>;
    Revision revision;
    std::set<Key> now;
    for (const auto& downtime : copies.next->downtimes) {
        now.emplace(hostOf(*copies.next, downtime.node), downtime.start);
        revision.addNext(downtime.start);
    }
    std::set<Key> before;
    for (const auto& downtime : copies.previous->downtimes) {
        const auto key = *before.emplace(hostOf(*copies.previous, downtime.node), downtime.start).first;
        revision.addPrevious(downtime.start, now.contains(key));
    }
    std::erase_if(old.downtimes, [&](const Downtime& downtime) {
        const Key key(hostOf(old, downtime.node), downtime.start);
        if (downtime.origin != Downtime::Origin::table || now.contains(key)) {
            return downtime.origin == Downtime::Origin::table;
        }
        const bool isStruckOut = (before.contains(key) && revision.struckOut(downtime.start)) ||
                                 (copies.isSameFile && revision.next().holds(downtime.start));
        outcome.struckOut += isStruckOut ? 1 : 0;
        return isStruckOut;
    });
    outcome.isEdit = outcome.isEdit || revision.isEdit();
}

/// True if any record was dropped.
template <typename Record, typename KeyOf>
bool dropRepeats(std::vector<Record> Records::* list, Records& old, const Records& next, KeyOf keyOf) {
    std::set<std::invoke_result_t<KeyOf, const Records&, const Record&>> now;
    for (const auto& record : next.*list) {
        now.insert(keyOf(next, record));
    }
    return std::erase_if(old.*list, [&](const Record& record) { return now.contains(keyOf(old, record)); }) >
           0;
}

/// Two runs never have equal bandwidths at every size. A run without rows gets a unique key.
auto keyOfRun(const Records& records, const NcclRun& run) {
    std::vector<std::string> hosts;
    std::ranges::for_each(run.devices,
                          [&](const auto& device) { hosts.emplace_back(hostOf(records, device.node)); });
    std::vector<std::pair<std::optional<double>, std::optional<double>>> rows;
    std::ranges::for_each(run.rows, [&](const auto& row) { rows.emplace_back(row.outOfPlace, row.inPlace); });
    const auto own = rows.empty() ? std::optional(run.evidence.source) : std::nullopt;
    return std::tuple(run.collective, run.time, std::move(hosts), std::move(rows), own);
}

template <typename AnyRecords, typename Visitor>
void forEachSensor(AnyRecords& records, Visitor visit) {
    for (auto* list : {&records.telemetry.sensors, &records.telemetry.others}) {
        for (auto& sensor : *list) {
            const bool isOfNode = list == &records.telemetry.sensors;
            visit(std::array<std::string_view, 4>{isOfNode ? hostOf(records, sensor.node) : sensor.component,
                                                  sensor.gpu, sensor.part, sensor.metric},
                  sensor.samples);
        }
    }
}

void dropSamples(Records& old, const Succession& copies, Superseded& outcome) {
    Revision revision;
    std::map<std::array<std::string_view, 4>, std::pair<Span, Span>> beforeAndNow;
    forEachSensor(*copies.next, [&](const auto& key, const Samples& samples) {
        for (const auto time : {samples.times.front(), samples.times.back()}) {
            beforeAndNow[key].second.add(time);
            revision.addNext(time);
        }
    });
    forEachSensor(*copies.previous, [&](const auto& key, const Samples& samples) {
        auto& [before, now] = beforeAndNow[key];
        for (const auto time : samples.times) {
            before.add(time);
            revision.addPrevious(time, now.holds(time));
        }
    });
    forEachSensor(old, [&](const auto& key, Samples& samples) {
        const auto [before, now] = beforeAndNow[key];
        Samples left;
        for (std::size_t at = 0; at < samples.times.size(); ++at) {
            const auto time = samples.times[at];
            const bool isStruckOut = !now.holds(time) && before.holds(time) && revision.struckOut(time);
            outcome.struckOut += isStruckOut ? 1 : 0;
            if (!now.holds(time) && !isStruckOut) {
                left.times.push_back(time);
                left.values.push_back(samples.values[at]);
            }
        }
        samples = std::move(left);
    });
    for (auto* list : {&old.telemetry.sensors, &old.telemetry.others}) {
        std::erase_if(*list, [](const Sensor& sensor) { return sensor.samples.times.empty(); });
    }
}

/// Placements, aliases and expected values describe the present state, so the next copy replaces all of them,
/// unless it may be about other nodes or metrics.
template <typename Statement, typename KeyOf>
void dropStatements(std::vector<Statement> Records::* list, Records& old, const Records& next,
                    bool speaksForAll, KeyOf keyOf, Superseded& outcome) {
    const auto all = (old.*list).size();
    const bool isAnyRestated = dropRepeats(list, old, next, keyOf);
    if ((speaksForAll && !(next.*list).empty()) ||
        (isAnyRestated && (old.*list).size() * 2 <= all && old.measurements.empty())) {
        outcome.struckOut += (old.*list).size();
        (old.*list).clear();
    }
}

} // namespace
} // namespace superseding

Superseded dropSuperseded(Records& old, const Succession& copies) {
    using namespace superseding;
    const auto& next = *copies.next;
    Superseded outcome;
    dropReadings(old, copies, outcome);
    dropListedFailures(old, copies, outcome);
    dropSamples(old, copies, outcome);
    outcome.isEdit = dropRepeats(&Records::ncclRuns, old, next, keyOfRun) || outcome.isEdit;
    dropRepeats(&Records::jobs, old, next,
                [](const Records&, const Job& job) { return std::pair(job.id, job.start); });
    dropStatements(
        &Records::aliases, old, next, copies.isSameFile,
        [](const Records&, const Alias& alias) { return alias.name; }, outcome);
    dropStatements(
        &Records::expectations, old, next, copies.isSameFile,
        [](const Records&, const Expectation& expected) { return expected.metric; }, outcome);
    // Placements that came with results stay for the nodes that were not tested again.
    dropStatements(
        &Records::placements, old, next, copies.isSameFile && old.measurements.empty() && old.checks.empty(),
        [](const Records& records, const Placement& place) { return hostOf(records, place.node); }, outcome);
    return outcome;
}

} // namespace faultline::ingest
