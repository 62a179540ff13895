#include "core/features/jobs/observe.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::jobs {
namespace {

using findings::Account;
using findings::Effect;

/// When the drain ended: by its own record, or by the next job that the node was given.
std::optional<Time> endOfDrain(const blackholes::Attempts& attempts, const Downtime& drain) {
    const auto* next = attempts.nextOn(drain.node, drain.start + std::chrono::minutes(1));
    return drain.end || next == nullptr ? drain.end : next->period.start;
}

void observeDrains(const Context& context, const blackholes::Attempts& attempts, Observed& out) {
    const auto& downtimes = context.snapshot().records().downtimes;
    std::vector<const catalog::Fault*> named(downtimes.size());
    for (const auto& sign : context.signs().all) {
        if (sign.kind == findings::Sign::Kind::drain) {
            named[sign.at] = sign.fault;
        }
    }
    for (std::size_t at = 0; at < downtimes.size(); ++at) {
        const auto& drain = downtimes[at];
        if (drain.origin != Downtime::Origin::scheduler) {
            continue;
        }
        const auto* fault = named[at] != nullptr ? named[at] : &context.faults().at("out_of_service");
        const auto imported =
            context.snapshot().source(drain.evidence.source).importedAt(drain.evidence.line);
        const bool opens = drain.kind == Downtime::Kind::drain && context.times.has(drain.start);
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
                                                page::health};
                                        }});
        }
        if (const auto end = endOfDrain(attempts, drain); end && context.times.has(end)) {
            const When back{std::max(*end, drain.start + Duration(1))};
            const auto account = [&drain] {
                return Account{"its return to service", {drain.evidence}, page::health};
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

/// States that the scheduler lists without a time.
void observeNodeStates(const Context& context, Observed& out) {
    const auto& snapshot = context.snapshot();
    for (const auto& result : context.signs().checks) {
        const auto* fault = result.check == nodeState ? context.faults().find(result.fault) : nullptr;
        if (const auto date = fault != nullptr ? snapshot.source(result.evidence.source).date : std::nullopt;
            fault != nullptr && context.times.has(date)) {
            out.observations.push_back({.subject = {result.node},
                                        .when = whenOf(snapshot, date, result.evidence),
                                        .fault = fault,
                                        .account = [&result] {
                                            return Account{"The scheduler lists it as “" + result.detail +
                                                               "”",
                                                           {result.evidence},
                                                           page::health};
                                        }});
        }
    }
}

struct JobCount {
    std::size_t all = 0;
    std::size_t lived = 0;
};

void observeWork(const Context& context, const blackholes::Attempts& attempts, Observed& out) {
    const auto counts = std::make_shared<std::vector<JobCount>>(context.snapshot().nodeCount());
    for (const auto& attempt : attempts.all) {
        for (const auto node : context.times.has(attempt.period.end) ? std::span(attempt.job->nodes)
                                                                     : std::span<const NodeId>()) {
            ++(*counts)[indexOf(node)].all;
            (*counts)[indexOf(node)].lived += attempt.died() ? 0 : 1;
        }
    }
    out.showsHealth = [counts](NodeId node) { return (*counts)[indexOf(node)].lived > 0; };
    out.record = [counts](NodeId node) {
        const auto [all, lived] = (*counts)[indexOf(node)];
        const auto failed = lived == all ? " that did not fail"
                                         : fmt::format(", of which {} failed",
                                                       formatNumber(static_cast<double>(all - lived), 0));
        return all == 0 ? "" : "ran " + counted(all, "job") + failed;
    };
}

} // namespace

Observed observeScheduler(const findings::ContextPtr& context, const blackholes::AttemptsPtr& attempts) {
    Observed out;
    observeDrains(*context, *attempts, out);
    observeNodeStates(*context, out);
    observeWork(*context, *attempts, out);
    return out;
}

} // namespace faultline::jobs
