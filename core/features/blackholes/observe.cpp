#include "core/features/blackholes/observe.h"

#include "core/features/blackholes/present/describe.h"

#include <algorithm>

namespace faultline::blackholes {
namespace {

using findings::Account;

using findings::withoutFullStop;

/// The part of `period` that is judged; absent if there is none.
std::optional<When> whenWithin(const Context& context, Period period, Evidence evidence) {
    period.end = std::min(period.end, context.period.until.value_or(period.end));
    if (period.end < period.start || !context.times.has(period.end)) {
        return std::nullopt;
    }
    return When{.time = period.start,
                .length = period.length(),
                .imported = context.snapshot().source(evidence.source).importedAt(evidence.line)};
}

void addHoles(const Context& context, const Holes* holes, Observed& out) {
    for (const auto& hole : holes->all) {
        const auto lastLost = holes->attempts->all[hole.lost.back()].job->evidence;
        for (const auto& stretch : hole.stretches) {
            if (const auto when = whenWithin(context, stretch, lastLost)) {
                out.observations.push_back(
                    {.subject = {hole.node},
                     .when = *when,
                     .fault = &context.faults().at("black_hole"),
                     .account = [holes, &hole] {
                         const auto* illness = hole.diagnosis.illness;
                         return Account{.text = "A black hole: it " + withoutFullStop(storyOf(*holes, hole)),
                                        .evidence = evidenceOf(*holes, hole),
                                        .page = page::jobs,
                                        .advice = illness != nullptr ? std::string_view(illness->remedy) : "",
                                        .isDated = true};
                     }});
            }
        }
    }
    for (const auto& doubt : holes->doubts) {
        const auto evidence = holes->attempts->all[doubt.lost[0]].job->evidence;
        const auto when = whenWithin(context, doubt.period, evidence);
        for (const auto node :
             when&& doubt.kind == Doubt::Kind::tied ? std::span(doubt.nodes) : std::span<const NodeId>()) {
            out.observations.push_back(
                {.subject = {node},
                 .when = *when,
                 .fault = &context.faults().at("black_hole_doubt"),
                 .account = [holes, &doubt, evidence] {
                     return Account{withoutFullStop(sentenceOfTie(*holes, doubt)), {evidence}, page::jobs};
                 }});
        }
    }
}

} // namespace

Observed observeHoles(const findings::ContextPtr& context, const HolesPtr& holes) {
    Observed out;
    addHoles(*context, holes.get(), out);
    return out;
}

} // namespace faultline::blackholes
