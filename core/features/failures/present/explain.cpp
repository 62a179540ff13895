#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/own_classes.h"
#include "core/features/failures/present/describe.h"

#include <fmt/format.h>

namespace faultline::failures {
namespace {

std::string meaningOf(const Log& log, LogRow row) {
    const auto& kind = log.kind(row);
    return kind.signature != nullptr && !kind.signature->guess
               ? kind.signature->title
               : "Last said: " + shortened(log.templates[indexOf(kind.phrase)].text(), 100);
}

Phrase causeInEvent(const Outages& outages, const Outage& outage, const SharedEvent& event) {
    const auto& snapshot = outages.snapshot();
    switch (event.kind) {
    case SharedEvent::Kind::cascade:
        return "Followed the failure of " + Phrase(snapshot.host(outages.all[*event.origin].node));
    case SharedEvent::Kind::fileSystem:
        return "Shared file system: " + meaningOf(*outages.activity->log, *outage.telling);
    case SharedEvent::Kind::site:
    case SharedEvent::Kind::group: break;
    }
    const auto where = event.group ? "all of " + snapshot.topology().label(*event.group) : "the whole site";
    if (event.reason == Reason::other) {
        return "Went down with " + where;
    }
    return (event.reason == Reason::power ? "Power loss of " : "Maintenance of ") + where;
}

std::string recordedCause(const Outage& outage) {
    for (const auto* record : outage.records) {
        if (!record->cause.empty() || !record->category.empty()) {
            return record->cause.empty() ? record->category : record->cause;
        }
    }
    return {};
}

Phrase causeOfSilence(const Outage& outage) {
    if (outage.kind == OutageClass::unknown && !outage.overruled) {
        return "Its log ends";
    }
    if (outage.pause->boot) {
        return "Stopped without a message, then booted";
    }
    return outage.end ? "Fell silent, and came back with no boot" : "Fell silent, and was not heard again";
}

} // namespace

Phrase causeOf(const Outages& outages, const Outage& outage) {
    if (const auto* event = outages.eventOf(outage);
        event != nullptr && (!event->origin || &outages.all[*event->origin] != &outage)) {
        const auto recorded = recordedCause(outage);
        return causeInEvent(outages, outage, *event) + (recorded.empty() ? "" : " (" + recorded + ")");
    }
    const bool shutDown = outage.shutDown();
    if (outage.telling &&
        (!shutDown || (outage.pause->lastLines.hardwareFault && outage.kind != OutageClass::normal))) {
        return meaningOf(*outages.activity->log, *outage.telling);
    }
    if (auto recorded = recordedCause(outage); !recorded.empty()) {
        return recorded;
    }
    if (shutDown) {
        return "Orderly shutdown";
    }
    if (!outage.reports.empty() && (outage.pause == nullptr || !outage.pause->boot)) {
        const auto reporter = outages.activity->log->node(outage.reports[0]);
        return "Reported down by " + (reporter == noNode || reporter == outage.node
                                          ? Phrase("another machine")
                                          : Phrase(outages.snapshot().host(reporter)));
    }
    if (outage.pause != nullptr) {
        return causeOfSilence(outage);
    }
    return outage.job ? "A job ended in NODE_FAIL" : Phrase();
}

std::vector<Evidence> evidenceOf(const Outages& outages, const Outage& outage) {
    constexpr std::size_t lastLines = 5;
    const auto& activity = *outages.activity;
    const auto* pause = outage.pause;
    const auto last = activity.linesBefore(outage.node, pause != nullptr ? pause->period.start : outage.start,
                                           std::chrono::minutes(10), lastLines);
    std::vector<LogRow> rows(last.begin(), last.end());
    for (const auto row : {outage.telling, outage.serverMention,
                           outage.reports.empty() ? std::nullopt : std::optional(outage.reports[0]),
                           pause != nullptr ? pause->lastLines.shutdown : std::nullopt,
                           pause != nullptr && !pause->boot ? pause->next : std::nullopt,
                           pause != nullptr ? pause->boot : std::nullopt}) {
        if (row) {
            rows.push_back(*row);
        }
    }
    sortUnique(rows);
    auto evidence = mapped(rows, [&](LogRow row) { return activity.log->evidence(row); });
    std::ranges::transform(outage.records, std::back_inserter(evidence), &Downtime::evidence);
    if (outage.job) {
        evidence.push_back(outages.snapshot().records().jobs[*outage.job].evidence);
    }
    return evidence;
}

Section inspect(const Outages& outages, const Outage& outage) {
    const auto kind = termOf(outage.kind);
    Section section{"Outage of " + displayTime(outage.start)};
    const auto cause = causeOf(outages, outage);
    section.blocks.emplace_back(
        Remark{kind.tone,
               fmt::format("{}{}, {}. ", classLabelOf(outage), outage.overruled ? " (as you marked it)" : "",
                           outage.end ? "down for " + displayDuration(*outage.end - outage.start)
                                      : "not seen to come back") +
                   (cause.empty() ? cause : cause + ".")});
    for (const auto& place : evidenceOf(outages, outage)) {
        section.blocks.emplace_back(outages.snapshot().quote(place));
    }
    return section;
}

} // namespace faultline::failures
