#include "core/cluster/scope.h"
#include "core/features/failures/detect_steps.h"
#include "core/features/failures/settings.h"

namespace faultline::failures {
namespace {

/// How far an overrule's time is from the outage's start; absent if it is not about this outage. The time may
/// have been rounded to seconds, or a later import may have moved the start a little.
std::optional<Duration> missOf(const Outages& outages, const Outage& outage, const Reclassification& mark) {
    constexpr std::chrono::minutes slack(1);
    const auto period = outages.periodOf(outage);
    const Period reach{(outage.pause != nullptr ? outage.pause->period.start : period.start) - slack,
                       period.end + slack};
    if (!reach.has(mark.time) || outages.snapshot().findNode(mark.node) != outage.node) {
        return std::nullopt;
    }
    return abs(mark.time - outage.start);
}

std::optional<OutageAt> outageMarked(const Outages& outages, const Reclassification& mark) {
    std::optional<std::pair<Duration, OutageAt>> nearest;
    for (OutageAt at = 0; at < outages.all.size(); ++at) {
        if (const auto miss = missOf(outages, outages.all[at], mark);
            miss && (!nearest || *miss < nearest->first)) {
            nearest = {*miss, at};
        }
    }
    return nearest ? std::optional(nearest->second) : std::nullopt;
}

} // namespace

void applyMarks(Outages& outages, const Settings& settings) {
    for (const auto& window : parseMaintenanceWindows(settings.text(setting::maintenance))) {
        const ScopeFilter covered({.nodes = window.nodes}, outages.snapshot());
        for (auto& outage : outages.all) {
            // A node that was switched off as the window opened wrote its last line a little before it.
            const auto likelyDown = outage.start + ((outage.downBy - outage.start) / 2);
            if (covered.has(outage.node) && outage.start <= window.period.end &&
                likelyDown >= window.period.start) {
                outage.kind = OutageClass::normal;
                outage.reason = Reason::maintenance;
                outage.overruled = true;
            }
        }
    }
    for (const auto& mark : parseReclassifications(settings.text(setting::reclassified))) {
        if (const auto at = outageMarked(outages, mark)) {
            auto& outage = outages.all[*at];
            outage.kind = mark.kind;
            outage.reason = mark.kind == OutageClass::normal ? outage.reason : Reason::other;
            outage.overruled = true;
        } else {
            outages.remarks.push_back({Tone::warning, Phrase(Host{mark.node}) + " was in no outage at " +
                                                          displayTime(mark.time) +
                                                          ", so its reclassification has no effect."});
        }
    }
}

void reclassify(Settings& settings, const Outages& outages, const Outage& outage,
                std::optional<OutageClass> kind) {
    auto marks = parseReclassifications(settings.text(setting::reclassified));
    std::erase_if(marks, [&](const Reclassification& mark) {
        return missOf(outages, outage, mark) && &outages.all[*outageMarked(outages, mark)] == &outage;
    });
    if (kind) {
        marks.push_back({outages.snapshot().name(outage.node), outage.start, *kind});
    }
    setReclassifications(settings, marks);
}

} // namespace faultline::failures
