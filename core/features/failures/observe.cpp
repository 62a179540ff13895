#include "core/features/failures/observe.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/present/describe.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::failures {
namespace {

using findings::Account;
using findings::Effect;

void addOutages(const Context& context, const Outages* outages, Observed& out) {
    for (const auto& outage : outages->all) {
        const bool ended = outage.end && context.times.has(outage.end);
        const bool planned = outage.kind == OutageClass::normal;
        const auto account = [outages, &outage, planned] {
            const auto cause = causeOf(*outages, outage);
            return Account{(planned ? "It was taken out of service" : "It went down") +
                               (cause.empty() ? Phrase() : ": " + cause),
                           evidenceOf(*outages, outage), page::failures};
        };
        const bool isOpen = !ended && (outage.end || outage.isStillDown());
        if (context.times.has(outage.start) && (isOpen || (ended && !isExcused(outage)))) {
            const auto evidence = evidenceOf(*outages, outage);
            out.observations.push_back(
                {.subject = {outage.node},
                 .when = {.time = outage.start,
                          .imported = evidence.empty() ? Time()
                                                       : context.snapshot()
                                                             .source(evidence[0].source)
                                                             .importedAt(evidence[0].line)},
                 .fault = &context.faults().at(planned ? "planned_outage" : "outage"),
                 .account = account});
        }
        if (ended) {
            const When back{std::max(*outage.end, outage.start + Duration(1))};
            out.observations.push_back({.subject = {outage.node}, .effect = Effect::lives, .when = back});
        }
    }
}

void addOffenders(const Context& context, const Reliability* reliability, Observed& out) {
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
             .fault = &context.faults().at("repeat_outages"),
             .account = [reliability, &offender, last] {
                 return Account{
                     fmt::format("It failed {} times, where its share of all failures is {}",
                                 offender.failures,
                                 offender.expected < 0.1 ? "under 0.1" : formatNumber(offender.expected, 1)),
                     evidenceOf(*reliability->outages, *last), page::failures};
             }});
    }
}

/// A site's table is often all that a case knows of a node.
std::string recordedFailuresOf(const Reliability& reliability, NodeId node) {
    const auto own = filtered(reliability.failures, [&](OutageAt at) {
        const auto& outage = reliability.outage(at);
        return outage.node == node &&
               std::ranges::count(outage.records, Downtime::Origin::table, &Downtime::origin) > 0;
    });
    return own.empty() ? ""
                       : fmt::format("has {} on record, {}at {}", counted(own.size(), "failure"),
                                     own.size() > 1 ? "the last " : "",
                                     displayTime(reliability.outage(own.back()).start));
}

} // namespace

bool isExcused(const Outage& outage) {
    return outage.kind == OutageClass::normal || outage.event.has_value();
}

Observed observeOutages(const findings::ContextPtr& context, const ReliabilityPtr& reliability) {
    Observed out;
    addOutages(*context, reliability->outages.get(), out);
    addOffenders(*context, reliability.get(), out);
    out.record = [reliability](NodeId node) { return recordedFailuresOf(*reliability, node); };
    for (const auto& remark : reliability->outages->clockRemarks) {
        out.summaries.push_back({{Tone::warning, remark.text}, page::failures});
    }
    return out;
}

} // namespace faultline::failures
