#include "core/features/failures/outages.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/features/failures/detect_steps.h"
#include "core/features/failures/settings.h"
#include "core/features/failures/signs_of_life.h"

#include <fmt/format.h>

namespace faultline::failures {
namespace {

struct SilenceRule {
    double factor = 0;
    Duration least{};

    Duration thresholdFor(Duration heartbeatPeriod) const {
        return std::max(least, durationOfSeconds(secondsOf(heartbeatPeriod) * factor));
    }
};

/// The longest part of a pause that the node's files cover, and that lies in no gap of the collection.
Duration longestUnexcused(const Outages& outages, const Pause& pause) {
    const auto covered = within(outages.activity->cadence(pause.node).covered, pause.period);
    return maxOf(without(covered, outages.gaps), &Period::length);
}

/// Whether the node started and completed a job while its log was silent.
bool workedThrough(const Activity& activity, const Outage& outage) {
    bool worked = false;
    activity.jobs.during(outage.node, outage.pause->period, [&](const JobIndex::Allocation& allocation) {
        worked = worked || (allocation.period.start > outage.downBy &&
                            allocation.period.end < outage.pause->period.end &&
                            activity.snapshot->records().jobs[allocation.job].state == "COMPLETED");
    });
    return worked;
}

/// Moves the start up to the last job that started or ended before `downBy`. Later jobs prove nothing: the
/// scheduler may be slow to notice a dead node, and its clock may be in another zone.
void moveStartToLastJob(const Activity& activity, Outage& outage) {
    activity.jobs.during(
        outage.node, {outage.start, outage.downBy}, [&](const JobIndex::Allocation& allocation) {
            const bool ended = activity.snapshot->records().jobs[allocation.job].end.has_value();
            for (const auto sign :
                 {allocation.period.start, ended ? allocation.period.end : allocation.period.start}) {
                if (sign > outage.start && sign < outage.downBy) {
                    outage.start = sign;
                    outage.job = allocation.job;
                }
            }
        });
}

/// Whether the pause follows a log that is only an excerpt. When and how the node went down is then unknown.
bool followsExcerpt(const Activity& activity, const Pause& pause) {
    return !pause.panic && !pause.lostHeartbeat &&
           activity.snapshot->source(activity.log->evidence(pause.last).source).options.isExcerpt;
}

void addSilences(Outages& outages, const SilenceRule& rule) {
    const auto& activity = *outages.activity;
    std::vector<NodeId> stoppedLogging;
    for (const auto& pause : activity.pauses) {
        if (followsExcerpt(activity, pause)) {
            continue;
        }
        if (pause.boot || pause.panic || (pause.lastLines.shutdown && pause.period.length() > rule.least)) {
            outages.all.push_back(outageIn(activity, pause));
        } else if (pause.lostHeartbeat && pause.period.length() > rule.least &&
                   longestUnexcused(outages, pause) >
                       rule.thresholdFor(*activity.cadence(pause.node).heartbeatPeriod)) {
            if (auto outage = outageIn(activity, pause); !workedThrough(activity, outage)) {
                outages.all.push_back(std::move(outage));
            } else if (stoppedLogging.empty() || stoppedLogging.back() != pause.node) {
                stoppedLogging.push_back(pause.node);
            }
        }
    }
    if (!stoppedLogging.empty()) {
        outages.remarks.push_back(
            {Tone::notice, activity.snapshot->list(stoppedLogging) +
                               " went on completing jobs while silent: only the logging "
                               "stopped, which is no outage."});
    }
}

/// Files of one host each are seldom copied at one moment, so an early end alone is not counted as a failure.
void discountEndsOfFiles(Outages& outages) {
    std::vector<NodeId> nodes;
    for (auto& outage : outages.all) {
        if (outage.pause == nullptr || outage.pause->next || outage.wentDown || !outage.records.empty()) {
            continue;
        }
        if (outage.event || outage.overruled) {
            outage.wentDown = true;
            continue;
        }
        outage.kind = OutageClass::unknown;
        outage.outsideSpan = true;
        auto& watch = outages.watches[indexOf(outage.node)];
        watch = without(watch, std::array{outage.pause->period});
        nodes.push_back(outage.node);
    }
    if (!nodes.empty()) {
        std::ranges::sort(nodes);
        outages.remarks.push_back(
            {Tone::unknown, "The log of " + outages.snapshot().list(nodes) +
                                " ends before the others, with no sign of a fault. A node that died and a "
                                "file that was copied earlier look the same, so this counts as no failure."});
    }
}

void remarkOnStrayDates(Outages& outages) {
    const auto& log = *outages.activity->log;
    const auto& strays = outages.activity->strays;
    if (strays.empty()) {
        return;
    }
    const auto node = log.node(strays[0]);
    outages.clockRemarks.push_back(
        {Tone::notice,
         fmt::format(
             "Left out of outages and rates: {} dated far from the rest, as by a wrong clock. {} dated {}",
             counted(strays.size(), "log line"), strays.size() == 1 ? "It is" : "The first is",
             displayStamp(log.clockTime(strays[0]))) +
             (node == noNode ? Phrase(".") : ", from " + Phrase(outages.snapshot().host(node)) + ".")});
}

} // namespace

Term termOf(Reason reason) {
    constexpr std::array<Term, 3> terms = {
        {{"power", "Power", Tone::warning}, {"maintenance", "Maintenance"}, {"other", "Other"}}};
    return terms.at(indexOf(reason));
}

Outage outageIn(const Activity& activity, const Pause& pause) {
    const auto& [start, end] = pause.period;
    Outage outage{.node = pause.node,
                  .start = start,
                  .downBy = start,
                  .end = pause.next ? std::optional(end) : std::nullopt,
                  .kind = pause.lastLines.shutdown && !pause.lastLines.hardwareFault ? OutageClass::normal
                                                                                     : OutageClass::internal,
                  .pause = &pause,
                  .telling = pause.lastLines.telling};
    if (!pause.lastLines.shutdown && !pause.lastLines.crashed) {
        outage.downBy =
            std::min(end, start + activity.cadence(pause.node).longestNormalGap().value_or(end - start));
        moveStartToLastJob(activity, outage);
    }
    // A crash line with no cause shows that the node was halted from outside, for an unknown reason.
    if (const auto* said = pause.panic ? activity.log->kind(*pause.panic).signature : nullptr;
        said != nullptr && said->cause == Signature::Cause::none && outage.telling == pause.panic &&
        outage.kind == OutageClass::internal) {
        outage.kind = OutageClass::unknown;
    }
    if (!outage.end) {
        outage.end = nextSignBesideLines(activity, pause.node, outage.downBy);
    }
    outage.wentDown =
        pause.panic || pause.lastLines.shutdown || outage.telling || !activity.cadence(pause.node).hasOwnFile;
    return outage;
}

Outages detect(ActivityPtr activity, const Settings& settings) {
    Outages outages{std::move(activity)};
    const SilenceRule rule{settings.number(setting::silence),
                           durationOfSeconds(settings.number(setting::leastSilence) * 60)};
    for (const auto& gap : outages.activity->collectionGaps) {
        // A gap is shorter than each node's own silence, so it needs the missed heartbeats of only two nodes.
        if (gap.period.length() >= rule.least &&
            gap.missed >= rule.factor * static_cast<double>(std::min<std::size_t>(gap.nodes, 2))) {
            outages.gaps.push_back(gap.period);
        }
    }
    addSilences(outages, rule);
    addRecords(outages, settings);
    std::ranges::stable_sort(outages.all, {},
                             [](const Outage& outage) { return std::pair(outage.start, outage.node); });
    findSpan(outages);
    endOpenRecords(outages);
    applyMarks(outages, settings);
    findSimultaneous(outages);
    findCascades(outages);
    discountEndsOfFiles(outages);
    checkSchedulerClock(outages);
    remarkOnStrayDates(outages);
    append(outages.remarks, outages.clockRemarks);
    return outages;
}

} // namespace faultline::failures
