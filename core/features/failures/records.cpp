#include "core/base/text.h"
#include "core/features/failures/detect_steps.h"
#include "core/features/failures/settings.h"
#include "core/features/failures/signs_of_life.h"

#include <fmt/format.h>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

/// How long after a node's last line another machine may take to notice that it is down.
constexpr Duration noticeDelay = 15min;

/// Whether the record describes a loss of outside power. A failed power supply is the node's own fault.
bool tellsOfPowerLoss(const Downtime& record) {
    const auto text = lower(record.category + " " + record.cause);
    constexpr std::array phrases = {"power outage",  "power loss", "power cut", "power failure",
                                    "loss of power", "lost power", "blackout"};
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(text, phrase); });
}

void attachRecord(const Activity& activity, Outage& outage, const Downtime& record) {
    outage.records.push_back(&record);
    const bool ofScheduler = record.origin == Downtime::Origin::scheduler;
    if (outage.pause == nullptr) {
        outage.end = std::max(outage.end, record.end);
        outage.wentDown = outage.wentDown || (ofScheduler && record.kind != Downtime::Kind::drain);
    } else {
        if (!activity.cadence(outage.node).heartbeatPeriod && record.start > outage.start &&
            record.start < outage.downBy) {
            // The last line of a node that seldom logs may be days old.
            outage.start = outage.downBy = record.start;
        }
        if (!outage.pause->next && record.end > outage.downBy) {
            outage.end = std::min(*record.end, outage.end.value_or(Time::max()));
        }
        outage.wentDown = true;
    }
    // A repair that follows a crash does not make the crash planned.
    const bool planned = outage.pause == nullptr
                             ? outage.records.size() == 1
                             : record.start <= outage.start || outage.kind == OutageClass::normal;
    if (record.kind == Downtime::Kind::maintenance && planned) {
        outage.kind = OutageClass::normal;
        outage.reason = Reason::maintenance;
    } else if (outage.kind != OutageClass::normal && tellsOfPowerLoss(record)) {
        outage.reason = Reason::power;
    }
}

/// The time of the node's last line, if that came shortly before `noticed`; else `noticed`.
Time lastSignBefore(const Activity& activity, NodeId node, Time noticed) {
    const auto last = activity.linesBefore(node, noticed, noticeDelay, 1);
    return last.empty() ? noticed : activity.log->clockTime(last[0]);
}

void addReport(const Activity& activity, OutagesByNode& known, const Report& report) {
    const auto time = activity.log->clockTime(report.row);
    const auto back =
        report.says == Report::Says::rebooted ? time : nextSignOfLife(activity, report.node, time);
    auto* outage = known.find(report.node, {time, time}, nullptr);
    // A report may lag behind the node's return. If no sign of life follows it, the node went down again.
    if (outage == nullptr || (outage->end && *outage->end < time && !back)) {
        outage = &known.add(report.node, lastSignBefore(activity, report.node, time), back);
        outage->downBy = time;
    } else if (outage->pause == nullptr) {
        outage->end = outage->end ? outage->end : back;
    } else if (!activity.cadence(report.node).heartbeatPeriod && outage->start < time &&
               time < outage->downBy) {
        outage->start = std::max(outage->start, lastSignBefore(activity, report.node, time));
        outage->downBy = time;
    }
    outage->reports.push_back(report.row);
    outage->wentDown = true;
}

} // namespace

void addRecords(Outages& outages, const Settings& settings) {
    const auto& activity = *outages.activity;
    const bool drainsCount = settings.text(setting::drains) == "count";
    OutagesByNode known(outages);
    std::vector<const Downtime*> drains;
    for (const auto& record : outages.snapshot().records().downtimes) {
        if (record.kind == Downtime::Kind::drain && record.origin == Downtime::Origin::scheduler &&
            !drainsCount) {
            drains.push_back(&record);
            continue;
        }
        auto* outage = known.find(record.node, {record.start, record.end.value_or(record.start)}, &record);
        attachRecord(activity, outage != nullptr ? *outage : known.add(record.node, record.start, record.end),
                     record);
    }
    for (const auto& report : activity.reports) {
        if (report.says != Report::Says::up) {
            addReport(activity, known, report);
        }
    }
    addLostJobs(outages, known);

    // A drain makes no outage, but may give the cause of one.
    std::size_t ignored = 0;
    for (const auto* drain : drains) {
        if (auto* outage =
                known.find(drain->node, {drain->start, drain->end.value_or(drain->start)}, nullptr)) {
            outage->records.push_back(drain);
        } else {
            ++ignored;
        }
    }
    if (ignored > 0) {
        outages.remarks.push_back(
            {Tone::notice, fmt::format("Not counted: {} of nodes that stayed up. {}=count counts them.",
                                       counted(ignored, "drain"), setting::drains.key)});
    }
}

} // namespace faultline::failures
