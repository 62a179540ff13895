// What happened to a node at work: its jobs, its outages, the scheduler's drains and its sensors.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/features/blackholes/present/describe.h"
#include "core/features/failures/present/describe.h"
#include "core/features/verdicts/observe/observe.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::verdicts {
namespace {

using findings::Account;
using findings::Effect;

/// The part of `period` that is judged; absent if there is none.
std::optional<When> whenWithin(const ServiceRecord& service, Period period, Evidence evidence) {
    period.end = std::min(period.end, service.inputs.period.until.value_or(period.end));
    if (period.end < period.start || !service.times.has(period.end)) {
        return std::nullopt;
    }
    return When{.time = period.start,
                .length = period.length(),
                .imported = service.snapshot().source(evidence.source).importedAt(evidence.line)};
}

Phrase withoutFullStop(const Phrase& sentence) {
    Phrase plain;
    for (const auto& span : sentence.spans()) {
        const bool ends = &span == &sentence.spans().back() && span.text.ends_with('.');
        plain += span.isHost ? Phrase(Host{span.text})
                             : Phrase(span.text.substr(0, span.text.size() - (ends ? 1 : 0)));
    }
    return plain;
}

void addOffenders(const ServiceRecord& service, Observed& out) {
    const auto* reliability = service.inputs.correlation->reliability.get();
    for (const auto& offender : reliability->repeaters) {
        if (offender.q >= reliability->offenderLevel) {
            continue;
        }
        const auto* last = &reliability->outage(
            *std::find_if(reliability->failures.rbegin(), reliability->failures.rend(),
                          [&](auto at) { return reliability->outage(at).node == offender.node; }));
        out.observations.push_back(
            {.subject = {offender.node},
             .when = {last->start},
             .fault = &service.faults().at("repeat_outages"),
             .account = [reliability, &offender, last] {
                 return Account{
                     fmt::format("It failed {} times, where its share of all failures is {}",
                                 offender.failures,
                                 offender.expected < 0.1 ? "under 0.1" : formatNumber(offender.expected, 1)),
                     failures::evidenceOf(*reliability->outages, *last), page::failures};
             }});
    }
}

/// When the drain ended: by its own record, or by the next job that the node was given.
std::optional<Time> endOfDrain(const blackholes::Trials& trials, const Downtime& drain) {
    const auto own = trials.on(drain.node);
    const auto next = std::ranges::upper_bound(own, drain.start + std::chrono::minutes(1), {},
                                               [&](auto at) { return trials.all[at].period.start; });
    return drain.end || next == own.end() ? drain.end : trials.all[*next].period.start;
}

} // namespace

bool isExcused(const failures::Outage& outage) {
    return outage.kind == OutageClass::normal || outage.event.has_value();
}

void observeBlackHoles(const ServiceRecord& service, Observed& out) {
    const auto* holes = service.inputs.holes.get();
    for (const auto& hole : holes->all) {
        const auto lastLost = holes->trials->all[hole.lost.back()].job->evidence;
        for (const auto& stretch : hole.stretches) {
            if (const auto when = whenWithin(service, stretch, lastLost)) {
                out.observations.push_back(
                    {.subject = {hole.node},
                     .when = *when,
                     .fault = &service.faults().at("black_hole"),
                     .account = [holes, &hole] {
                         const auto* illness = hole.diagnosis.illness;
                         return Account{.text = "A black hole: it " +
                                                withoutFullStop(blackholes::storyOf(*holes, hole)),
                                        .evidence = blackholes::evidenceOf(*holes, hole),
                                        .page = page::jobs,
                                        .advice = illness != nullptr ? std::string_view(illness->remedy) : "",
                                        .isDated = true};
                     }});
            }
        }
    }
    for (const auto& doubt : holes->doubts) {
        const auto evidence = holes->trials->all[doubt.lost[0]].job->evidence;
        const auto when = whenWithin(service, doubt.period, evidence);
        for (const auto node : when&& doubt.kind == blackholes::Doubt::Kind::tied
                                   ? std::span(doubt.nodes)
                                   : std::span<const NodeId>()) {
            out.observations.push_back(
                {.subject = {node},
                 .when = *when,
                 .fault = &service.faults().at("black_hole_doubt"),
                 .account = [holes, &doubt, evidence] {
                     return Account{
                         withoutFullStop(blackholes::sentenceOfTie(*holes, doubt)), {evidence}, page::jobs};
                 }});
        }
    }
}

void observeOutages(const ServiceRecord& service, Observed& out) {
    const auto* outages = &service.inputs.correlation->outages();
    for (const auto& outage : outages->all) {
        const bool ended = outage.end && service.times.has(outage.end);
        const bool planned = outage.kind == OutageClass::normal;
        const auto account = [outages, &outage, planned] {
            const auto cause = failures::causeOf(*outages, outage);
            return Account{(planned ? "It was taken out of service" : "It went down") +
                               (cause.empty() ? Phrase() : ": " + cause),
                           failures::evidenceOf(*outages, outage), page::failures};
        };
        const bool isOpen = !ended && (outage.end || outage.isStillDown());
        if (service.times.has(outage.start) && (isOpen || (ended && !isExcused(outage)))) {
            const auto evidence = failures::evidenceOf(*outages, outage);
            out.observations.push_back(
                {.subject = {outage.node},
                 .when = {.time = outage.start,
                          .imported = evidence.empty() ? Time()
                                                       : service.snapshot()
                                                             .source(evidence[0].source)
                                                             .importedAt(evidence[0].line)},
                 .fault = &service.faults().at(planned ? "planned_outage" : "outage"),
                 .account = account});
        }
        if (ended) {
            const When back{std::max(*outage.end, outage.start + Duration(1))};
            out.observations.push_back({.subject = {outage.node}, .effect = Effect::lives, .when = back});
        }
    }
    addOffenders(service, out);
    for (const auto& remark : outages->clockRemarks) {
        out.findings.push_back({{Tone::warning, remark.text}, page::failures});
    }
}

void observeDrains(const ServiceRecord& service, Observed& out) {
    const auto& downtimes = service.snapshot().records().downtimes;
    std::vector<const catalog::Fault*> named(downtimes.size());
    for (const auto& sign : service.signs().all) {
        if (sign.kind == health::Sign::Kind::drain) {
            named[sign.at] = sign.fault;
        }
    }
    for (std::size_t at = 0; at < downtimes.size(); ++at) {
        const auto& drain = downtimes[at];
        if (drain.origin != Downtime::Origin::scheduler) {
            continue;
        }
        const auto* fault = named[at] != nullptr ? named[at] : &service.faults().at("out_of_service");
        const auto imported =
            service.snapshot().source(drain.evidence.source).importedAt(drain.evidence.line);
        const bool opens = drain.kind == Downtime::Kind::drain && service.times.has(drain.start);
        if (opens) {
            out.observations.push_back({.subject = {drain.node},
                                        .when = {.time = drain.start, .imported = imported},
                                        .fault = fault,
                                        .check = drain.cause,
                                        .account = [&drain] {
                                            return Account{
                                                "The scheduler drained it" +
                                                    (drain.cause.empty() ? "" : " for “" + drain.cause + "”"),
                                                {drain.evidence},
                                                page::jobs};
                                        }});
        }
        if (const auto end = endOfDrain(*service.inputs.holes->trials, drain);
            end && service.times.has(end)) {
            const When back{std::max(*end, drain.start + Duration(1))};
            const auto account = [&drain] {
                return Account{"its return to service", {drain.evidence}, page::jobs};
            };
            out.observations.push_back(
                {.subject = {drain.node}, .effect = Effect::resumes, .when = back, .account = account});
            if (opens) {
                out.observations.push_back({.subject = {drain.node},
                                            .effect = Effect::closes,
                                            .when = back,
                                            .fault = fault,
                                            .check = drain.cause,
                                            .account = account});
            }
        }
    }
}

void observeNodeStates(const ServiceRecord& service, Observed& out) {
    const auto& snapshot = service.snapshot();
    for (const auto& result : service.signs().checks) {
        const auto* fault = result.check == nodeState ? service.faults().find(result.fault) : nullptr;
        if (const auto date = fault != nullptr ? snapshot.source(result.evidence.source).date : std::nullopt;
            fault != nullptr && service.times.has(date)) {
            out.observations.push_back(
                {.subject = {result.node},
                 .when = whenOf(snapshot, date, result.evidence),
                 .fault = fault,
                 .account = [&result] {
                     return Account{
                         "The scheduler lists it as “" + result.detail + "”", {result.evidence}, page::jobs};
                 }});
        }
    }
}

void observeSensors(const ServiceRecord& service, Observed& out) {
    constexpr std::size_t mostTold = 4;
    if (!service.inputs.oddities) {
        return;
    }
    std::vector<std::optional<NodeId>> told;
    for (const auto& oddity : *service.inputs.oddities) {
        if (oddity.node) {
            out.observations.push_back(
                {.subject = {*oddity.node},
                 .when = whenOf(service.snapshot(), std::nullopt, oddity.evidence),
                 .fault = &service.faults().at("odd_sensor"),
                 .check = oddity.metric,
                 .account = [&oddity] {
                     return Account{withoutFullStop(oddity.sentence), {oddity.evidence}, page::telemetry};
                 }});
        }
        // A node gets a word for its furthest sensor only.
        if (told.size() < mostTold && (!oddity.node || std::ranges::count(told, oddity.node) == 0)) {
            told.push_back(oddity.node);
            out.findings.push_back(
                {{Tone::notice, oddity.sentence}, page::telemetry, oddity.node ? Ref(*oddity.node) : Ref()});
        }
    }
}

} // namespace faultline::verdicts
