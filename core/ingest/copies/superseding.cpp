#include "core/ingest/copies/superseding.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline::ingest {
namespace superseding {
namespace {

class Span {
public:
    void add(std::optional<Time> time) {
        first_ = std::min(first_, time.value_or(first_));
        last_ = std::max(last_, time.value_or(last_));
    }
    bool hasLength() const { return first_ < last_; }
    bool holds(Time time) const { return first_ <= time && time <= last_; }
    /// Whether this span has moved on from `earlier`, and left `time` behind.
    bool hasLeftBehind(const Span& earlier, std::optional<Time> time) const {
        return time && *time < first_ && last_ > earlier.last_;
    }

private:
    Time first_ = Time::max();
    Time last_ = Time::min();
};

/// Tells an edit of a table from a new run or export, by how much of it stands as it did.
struct Revision {
    Span earlier;
    Span later;
    std::size_t rows = 0;
    std::size_t repeated = 0;

    void count(std::optional<Time> time, bool isRepeated) {
        earlier.add(time);
        ++rows;
        repeated += isRepeated ? 1 : 0;
    }
    bool isEdit() const { return repeated > 0 && repeated * 2 >= rows; }
    /// For a row that the later copy lacks.
    bool struckOut(std::optional<Time> time) const { return isEdit() && !later.hasLeftBehind(earlier, time); }
};

std::string_view hostOf(const Records& records, NodeId node) {
    return records.hosts[indexOf(node)];
}

void dropReadings(Records& earlier, const Records& later) {
    using Subject = std::tuple<std::string_view, std::string_view, std::string>;
    const auto subjectOf = [](const Records& records, const Metric& metric, const Reading& reading) {
        return Subject(metric.name, hostOf(records, reading.node),
                       records.gpus[indexOf(reading.gpu)].label());
    };
    Revision revision;
    std::map<Subject, std::set<std::pair<std::optional<Time>, std::optional<double>>>> now;
    for (const auto& [metric, readings] : later.measurements) {
        for (const auto& reading : readings) {
            now[subjectOf(later, metric, reading)].emplace(reading.time, reading.value);
            revision.later.add(reading.time);
        }
    }
    const auto isRepeated = [&](const Metric& metric, const Reading& reading) {
        const auto found = now.find(subjectOf(earlier, metric, reading));
        return found != now.end() && found->second.contains({reading.time, reading.value});
    };
    for (const auto& series : earlier.measurements) {
        // Passes repeat in a new run as well, so only measured numbers show an edit.
        for (const auto& reading : series.readings) {
            if (series.metric.kind == Metric::Kind::quantity) {
                revision.count(reading.time, isRepeated(series.metric, reading));
            }
        }
    }
    // In a new run a number may come out the same by chance, and the earlier run stays whole.
    const bool repeatsAreCopies = revision.isEdit() || revision.later.hasLength();
    for (auto& series : earlier.measurements) {
        std::erase_if(series.readings, [&](const Reading& reading) {
            const auto found = now.find(subjectOf(earlier, series.metric, reading));
            const bool wasOverwritten =
                found != now.end() && std::ranges::any_of(found->second, [&](const auto& run) {
                    return run.first >= reading.time;
                });
            return (repeatsAreCopies && isRepeated(series.metric, reading)) ||
                   (!wasOverwritten && revision.struckOut(reading.time));
        });
    }
    std::erase_if(earlier.measurements, [](const Measurements& series) { return series.readings.empty(); });
}

/// A scheduler's records are never wrong, and a snapshot makes one of those that repeat.
void dropListedFailures(Records& earlier, const Records& later, bool isSameFile) {
    const auto keyOf = [](const Records& records, const Downtime& downtime) {
        return std::pair(hostOf(records, downtime.node), downtime.start);
    };
    Revision revision;
    std::set<std::pair<std::string_view, Time>> now;
    for (const auto& downtime : later.downtimes) {
        now.insert(keyOf(later, downtime));
        revision.later.add(downtime.start);
    }
    for (const auto& downtime : earlier.downtimes) {
        revision.count(downtime.start, now.contains(keyOf(earlier, downtime)));
    }
    std::erase_if(earlier.downtimes, [&](const Downtime& downtime) {
        return downtime.origin == Downtime::Origin::table &&
               (now.contains(keyOf(earlier, downtime)) || revision.struckOut(downtime.start) ||
                (isSameFile && revision.later.holds(downtime.start)));
    });
}

void dropJobs(Records& earlier, const Records& later) {
    std::set<std::pair<std::string_view, std::optional<Time>>> now;
    for (const auto& job : later.jobs) {
        now.emplace(job.id, job.start);
    }
    std::erase_if(earlier.jobs, [&](const Job& job) { return now.contains({job.id, job.start}); });
}

void dropSamples(Records& earlier, const Records& later) {
    const auto forEachSensor = [](auto& records, auto visit) {
        for (auto* list : {&records.telemetry.sensors, &records.telemetry.others}) {
            for (auto& sensor : *list) {
                const bool isOfNode = list == &records.telemetry.sensors;
                visit(std::array<std::string_view, 4>{isOfNode ? hostOf(records, sensor.node)
                                                               : sensor.component,
                                                      sensor.gpu, sensor.part, sensor.metric},
                      sensor.samples);
            }
        }
    };
    Revision revision;
    std::map<std::array<std::string_view, 4>, Span> now;
    forEachSensor(later, [&](const auto& key, const Samples& samples) {
        for (const auto time : {samples.times.front(), samples.times.back()}) {
            now[key].add(time);
            revision.later.add(time);
        }
    });
    forEachSensor(earlier, [&](const auto& key, const Samples& samples) {
        const auto span = now[key];
        std::ranges::for_each(samples.times, [&](Time time) { revision.count(time, span.holds(time)); });
    });
    forEachSensor(earlier, [&](const auto& key, Samples& samples) {
        const auto span = now[key];
        Samples left;
        for (std::size_t at = 0; at < samples.times.size(); ++at) {
            if (const auto time = samples.times[at]; !span.holds(time) && !revision.struckOut(time)) {
                left.times.push_back(time);
                left.values.push_back(samples.values[at]);
            }
        }
        samples = std::move(left);
    });
    for (auto* list : {&earlier.telemetry.sensors, &earlier.telemetry.others}) {
        std::erase_if(*list, [](const Sensor& sensor) { return sensor.samples.times.empty(); });
    }
}

/// Places, aliases and expected values say how things are, so the later copy speaks for all of them, unless
/// it may be about other things.
template <typename Statement, typename KeyOf>
void dropStatements(std::vector<Statement> Records::* list, Records& earlier, const Records& later,
                    bool speaksForAll, KeyOf keyOf) {
    std::set<std::string_view> now;
    for (const auto& statement : later.*list) {
        now.insert(keyOf(later, statement));
    }
    const auto isRestated = [&](const Statement& statement) {
        return now.contains(keyOf(earlier, statement));
    };
    Revision revision;
    std::ranges::for_each(earlier.*list, [&](const auto& each) { revision.count({}, isRestated(each)); });
    if ((speaksForAll && !now.empty()) || revision.isEdit()) {
        (earlier.*list).clear();
    }
    std::erase_if(earlier.*list, isRestated);
}

} // namespace
} // namespace superseding

void dropSuperseded(Records& earlier, const Records& later, bool isSameFile) {
    using namespace superseding;
    dropReadings(earlier, later);
    dropListedFailures(earlier, later, isSameFile);
    dropJobs(earlier, later);
    dropSamples(earlier, later);
    dropStatements(&Records::aliases, earlier, later, isSameFile,
                   [](const Records&, const Alias& alias) -> std::string_view { return alias.name; });
    dropStatements(
        &Records::expectations, earlier, later, isSameFile,
        [](const Records&, const Expectation& expected) -> std::string_view { return expected.metric; });
    // Places that came with results stay for the nodes that were not tested again.
    dropStatements(
        &Records::placements, earlier, later,
        isSameFile && earlier.measurements.empty() && earlier.checks.empty(),
        [](const Records& records, const Placement& place) { return hostOf(records, place.node); });
}

} // namespace faultline::ingest
