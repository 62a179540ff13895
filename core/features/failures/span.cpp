// The time that a case covers, and the part of it for which each node was watched.
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/features/failures/detect_steps.h"
#include "core/features/failures/signs_of_life.h"
#include "core/features/failures/stray_dates.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

/// The scheduler's record that nothing has closed, where only records show the outage. A drain that only
/// gives a cause does not keep it open.
const Downtime* openRecordOf(const Outage& outage) {
    const auto open = std::ranges::find_if(outage.records, [&](const Downtime* record) {
        return record->origin == Downtime::Origin::scheduler && !record->end && outage.end <= record->start &&
               (record->kind != Downtime::Kind::drain || record == outage.records[0]);
    });
    return outage.pause == nullptr && open != outage.records.end() ? *open : nullptr;
}

/// How far the span extends past one end of the logs, given how far past it each record starts. One or two
/// records count only if they are near. Of more, one that would alone double the time is ignored.
Duration reachOfHistory(std::vector<Duration> beyond, Duration logged) {
    constexpr std::size_t leastHistory = 3;
    sortUnique(beyond);
    for (; !beyond.empty(); beyond.pop_back()) {
        if (beyond.size() < leastHistory ? beyond.back() <= std::max<Duration>(1h, logged / 10)
                                         : beyond.back() <= logged + (2 * beyond[beyond.size() - 2])) {
            return beyond.back();
        }
    }
    return {};
}

/// Extends the logs' period by the history of records. Records that are still open do not extend it back.
Period spanAround(const Outages& outages, const Period& logged) {
    std::vector<Duration> before;
    std::vector<Duration> after;
    for (const auto& outage : outages.all) {
        if (outage.records.empty()) {
            continue;
        }
        if (outage.start < logged.start && openRecordOf(outage) == nullptr) {
            before.push_back(logged.start - outage.start);
        } else if (outage.start > logged.end) {
            after.push_back(outage.start - logged.end);
        }
    }
    return {logged.start - reachOfHistory(std::move(before), logged.length()),
            logged.end + reachOfHistory(std::move(after), logged.length())};
}

/// The span where no node has a heartbeat: it covers the records and the jobs as well as the logs.
std::optional<Period> spanOfRecords(const Outages& outages, std::optional<Period> known) {
    const auto& activity = *outages.activity;
    std::ranges::for_each(activity.schedulerLogs, [&](const Period& period) { widen(known, period); });
    if (activity.jobSpan) {
        widen(known, *activity.jobSpan);
    }
    std::vector<Time> times;
    for (const auto& outage : outages.all) {
        if (outage.pause == nullptr && outage.reports.empty() &&
            (!known || outage.start >= known->start || openRecordOf(outage) == nullptr)) {
            times.insert(times.end(), {outage.start,
                                       outage.records.empty() ? outage.start : outages.periodOf(outage).end});
        }
    }
    if (known) {
        times.insert(times.end(), {known->start, known->end});
    }
    if (const auto span = spanWithoutStrays(times)) {
        widen(known, *span);
    }
    return known;
}

/// From the median start of the nodes' logs to their median end.
std::optional<Period> usualCoverage(const Activity& activity) {
    std::vector<Time> starts;
    std::vector<Time> ends;
    for (const auto& cadence : activity.cadences) {
        if (!cadence.covered.empty()) {
            starts.push_back(cadence.covered.front().start);
            ends.push_back(cadence.covered.back().end);
        }
    }
    if (starts.empty()) {
        return std::nullopt;
    }
    const auto middle = std::ssize(starts) / 2;
    std::ranges::nth_element(starts, starts.begin() + middle, std::greater());
    std::ranges::nth_element(ends, ends.begin() + middle);
    return Period{starts.begin()[middle], ends.begin()[middle]};
}

/// Whether the logs also cover nodes with no lines, as a central log of nodes without heartbeats does.
bool coversUnheardNodes(const Activity& activity) {
    const auto count = [&](auto test) { return std::ranges::count_if(activity.cadences, test); };
    return count([](const NodeCadence& cadence) { return !cadence.covered.empty(); }) <=
           2 * count([](const NodeCadence& cadence) {
               return !cadence.covered.empty() && !cadence.heartbeatPeriod && !cadence.hasOwnFile;
           });
}

/// The collection gaps that apply to a node: not those through which it went on logging.
Periods gapsOf(const Outages& outages, NodeId node) {
    auto gaps = outages.gaps;
    if (outages.activity->cadence(node).heartbeatPeriod) {
        std::erase_if(gaps, [&](const Period& gap) {
            const auto middle = gap.start + (gap.length() / 2);
            return outages.activity->cadence(node).isCovered(middle) &&
                   outages.activity->pauseAt(node, middle) == nullptr;
        });
    }
    return gaps;
}

/// Finds each node's watched time. `recorded` is the time that the records cover, which applies to every node
/// only if they are a history. Otherwise, logs from one rack of ten would make that rack a hotspot.
void findWatches(Outages& outages, const std::optional<Period>& recorded, bool jobsCover) {
    const auto& activity = *outages.activity;
    const bool unheardToo = !outages.snapshot().records().downtimes.empty() || coversUnheardNodes(activity);
    std::vector<bool> failed(activity.cadences.size());
    std::vector<bool> hasRecord(activity.cadences.size());
    for (const auto& outage : outages.all) {
        failed[indexOf(outage.node)] = true;
        hasRecord[indexOf(outage.node)] = hasRecord[indexOf(outage.node)] || !outage.records.empty();
    }
    for (std::size_t at = 0; at < activity.cadences.size(); ++at) {
        const auto& cadence = activity.cadences[at];
        auto watch = cadence.covered;
        const bool unheard = cadence.rows.empty() && watch.empty() && (unheardToo || failed[at]);
        if (recorded && (outages.hasHistory || hasRecord[at] || unheard)) {
            watch.push_back(*recorded);
        }
        if (jobsCover && !activity.jobs.of(idAt<NodeId>(at)).empty()) {
            watch.push_back(*activity.jobSpan);
        }
        append(watch, activity.schedulerLogs);
        outages.watched.push_back(unheard || !watch.empty());
        outages.watches.push_back(watch.size() > 1 ? joined(std::move(watch)) : std::move(watch));
    }
}

/// The tables whose times all count from an unknown day.
std::set<SourceId> undatedTables(const Records& records) {
    std::set<SourceId> undated;
    std::set<SourceId> dated;
    for (const auto& record : records.downtimes) {
        (record.origin == Downtime::Origin::table && isOffset(record.start) ? undated : dated)
            .insert(record.evidence.source);
    }
    std::erase_if(undated, [&](SourceId source) { return dated.contains(source); });
    return undated;
}

/// `apart` are the undated tables of a case that has dated evidence.
void markUnwatchedOutages(Outages& outages, const std::set<SourceId>& apart) {
    std::size_t outside = 0;
    std::map<SourceId, std::size_t> undated;
    for (auto& outage : outages.all) {
        outage.outsideSpan = outage.pause == nullptr && outage.reports.empty() &&
                             !holds(outages.watches[indexOf(outage.node)], outage.start);
        if (outage.outsideSpan) {
            const bool isApart =
                !outage.records.empty() && apart.contains(outage.records[0]->evidence.source);
            ++(isApart ? undated[outage.records[0]->evidence.source] : outside);
        }
    }
    for (const auto& [source, count] : undated) {
        outages.remarks.push_back(
            {Tone::warning,
             fmt::format("Not counted: the {} of {}. Its times count from an unknown day, and the "
                         "other files are dated. To count them, give --origin DATE.",
                         counted(count, "outage"), outages.snapshot().source(source).name())});
    }
    if (outside > 0) {
        outages.remarks.push_back(
            {Tone::notice,
             fmt::format("Not counted among the failures: {} that began outside the time for which "
                         "{} watched.",
                         counted(outside, "recorded outage"),
                         outside == 1 ? "its node was" : "their nodes were")});
    }
}

} // namespace

void findSpan(Outages& outages) {
    const auto& activity = *outages.activity;
    const auto& records = outages.snapshot().records();
    // A topology that is read from the names adds no node.
    outages.onlyFailedNodesKnown = !activity.span && records.placements.empty() && records.jobs.empty();

    const bool anySteady = std::ranges::any_of(
        activity.cadences, [](const NodeCadence& cadence) { return cadence.heartbeatPeriod.has_value(); });
    const auto logged = usualCoverage(activity);
    const auto recorded = anySteady ? spanAround(outages, *logged) : spanOfRecords(outages, logged);
    const auto apart = recorded && !isOffset(recorded->start) ? undatedTables(records) : std::set<SourceId>();
    outages.hasHistory = !activity.schedulerLogs.empty() ||
                         std::ranges::any_of(records.downtimes, [&](const Downtime& record) {
                             return (record.end || record.origin == Downtime::Origin::table) &&
                                    !apart.contains(record.evidence.source);
                         });
    findWatches(outages, recorded, !anySteady && activity.jobSpan);
    markUnwatchedOutages(outages, apart);

    outages.span = activity.span;
    for (std::size_t node = 0; node < outages.watches.size(); ++node) {
        if (auto& watch = outages.watches[node]; !watch.empty()) {
            widen(outages.span, {watch.front().start, watch.back().end});
            watch =
                outages.gaps.empty() ? std::move(watch) : without(watch, gapsOf(outages, idAt<NodeId>(node)));
        }
    }
    if (outages.span && activity.jobSpan) {
        outages.span->end = std::max(outages.span->end, activity.jobSpan->end);
    }
}

void endOpenRecords(Outages& outages) {
    const auto& activity = *outages.activity;
    for (auto& outage : outages.all) {
        const auto* record = openRecordOf(outage);
        if (record == nullptr) {
            continue;
        }
        // A drained node is up, and may log and be tested for as long as it is out.
        outage.wentDown = record->kind != Downtime::Kind::drain;
        outage.end = outage.wentDown ? nextSignOfLife(activity, outage.node, record->start)
                                     : nextJobAfter(activity, outage.node, record->start);
        if (!outage.end) {
            outage.openUntil = std::max(outage.start, outages.span->end);
        }
    }
}

} // namespace faultline::failures
