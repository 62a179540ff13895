#include "core/features/verdicts/verdicts.h"

#include "core/features/verdicts/observe/observe.h"

#include <algorithm>

namespace faultline::verdicts {
namespace {

using findings::Effect;

/// By the place of its verdict, the last note that overrules each node.
std::map<std::size_t, const Note*> overrulesIn(const Verdicts& verdicts) {
    const auto& strangers = verdicts.strangers;
    std::map<std::size_t, const Note*> overrules;
    for (const auto& note : *verdicts.grounds.notes) {
        for (const auto& name : note.verdict ? std::span(note.about.nodes) : std::span<const std::string>()) {
            if (const auto node = verdicts.snapshot().findNode(name)) {
                overrules[indexOf(*node)] = &note;
            } else if (const auto found = std::ranges::find(strangers, name); found != strangers.end()) {
                overrules[verdicts.snapshot().nodeCount() +
                          static_cast<std::size_t>(found - strangers.begin())] = &note;
            }
        }
    }
    return overrules;
}

/// By NodeId, whether a pass of some test could matter to it.
std::vector<bool> nodesAwaitingPasses(const Verdicts& verdicts) {
    auto awaits = verdicts.grounds.service->awaitsPass;
    for (const auto& each : verdicts.grounds.carried) {
        awaits[indexOf(each.subject.node)] = true;
    }
    for (const auto& [at, note] : overrulesIn(verdicts)) {
        awaits[at] = true;
    }
    return awaits;
}

NodeAction actionWithoutFaults(const Grounds& grounds, std::size_t node) {
    const auto& service = *grounds.service;
    const auto passedInBisection = [&](const bisect::StatusPtr& status) {
        return std::ranges::any_of(status->nodes, [&](const bisect::Status::Node& each) {
            return each.ref == Ref(idAt<NodeId>(node)) && each.standing.key == "good";
        });
    };
    if (grounds.tests->lacksAny[node]) {
        return NodeAction::notTested;
    }
    // A log of nothing but errors is no sign of health.
    return grounds.tests->hadAny[node] || service.logs[node].lines > service.logs[node].errors ||
                   service.jobs[node].lived > 0 ||
                   std::ranges::any_of(
                       grounds.nccl->runsOfNode[node],
                       [&](std::size_t at) { return grounds.nccl->judgement.runs[at].passes(); }) ||
                   std::ranges::any_of(grounds.bisections, passedInBisection)
               ? NodeAction::healthy
               : NodeAction::notTested;
}

/// An overrule covers what the case held when it was made. A later fault stands, and a later pass answers a
/// call for a retest.
void overrule(Verdict& verdict, const Note& note, NodeAction withoutFaults) {
    const auto later = std::ranges::find_if(
        verdict.history, [](const Episode& each) { return each.action && !each.vouchedFor; });
    const bool retested =
        note.verdict == NodeAction::retest && verdict.found > NodeAction::retest &&
        std::ranges::any_of(verdict.observations, [&](const findings::Observation* each) {
            return each->effect == Effect::passes && each->whole && each->when.imported > note.made;
        });
    if (later != verdict.history.end() && later->action < note.verdict) {
        verdict.overtaken = &note;
        verdict.found = *later->action;
    } else if (retested) {
        verdict.overtaken = &note;
        verdict.found = later != verdict.history.end() ? *later->action : withoutFaults;
    } else {
        verdict.overrule = &note;
    }
}

void rank(Verdicts& verdicts) {
    const ScopeFilter filter(verdicts.listed, verdicts.snapshot());
    verdicts.isShown = filter.nodes();
    std::array<std::vector<std::uint32_t>, nodeActionCount> places;
    for (std::uint32_t at = 0; at < verdicts.all.size(); ++at) {
        if (at < verdicts.isShown.size() ? verdicts.isShown[at] : filter.hasEveryNode()) {
            places.at(indexOf(verdicts.all[at].action())).push_back(at);
        }
    }
    for (std::size_t action = 0; action < nodeActionCount; ++action) {
        verdicts.counts.at(action) = places.at(action).size();
        std::ranges::copy(places.at(action), std::back_inserter(verdicts.shown));
    }
}

findings::Ledger ledgerOf(const Verdicts& verdicts) {
    const auto& service = *verdicts.grounds.service;
    const std::array<std::span<const findings::Observation>, 3> observations = {
        service.observed.observations, verdicts.observed.observations, verdicts.grounds.carried};
    const findings::Rules rules(service.inputs.settings);
    if (verdicts.strangers.empty()) {
        return findings::fold(observations, service.population, rules);
    }
    auto population = service.population;
    population.nodes.resize(population.nodes.size() + verdicts.strangers.size(),
                            {static_cast<std::uint32_t>(service.signs().kinds.all.size())});
    return findings::fold(observations, population, rules);
}

} // namespace

std::vector<const Episode*> Verdict::reasons() const {
    std::vector<const Episode*> asking;
    for (const auto& episode : history) {
        if (isReason(episode)) {
            asking.push_back(&episode);
        }
    }
    return asking;
}

const Episode* Verdict::mainReason() const {
    const auto main =
        std::ranges::find_if(history, [&](const Episode& episode) { return isReason(episode); });
    return main == history.end() ? nullptr : &*main;
}

std::vector<const Verdict*> Verdicts::with(NodeAction action) const {
    std::vector<const Verdict*> found;
    for (const auto at : shown) {
        if (all[at].action() == action) {
            found.push_back(&all[at]);
        }
    }
    return found;
}

VerdictsPtr decide(Grounds grounds, const Scope& listed) {
    auto verdicts = std::make_shared<Verdicts>(
        Verdicts{std::move(grounds), {.nodes = listed.nodes, .groups = listed.groups}});
    const auto awaitsPass = nodesAwaitingPasses(*verdicts);
    observeTests(verdicts->grounds, awaitsPass, verdicts->observed);
    observeNccl(verdicts->grounds, awaitsPass, verdicts->strangers, verdicts->observed);
    const auto overrules = overrulesIn(*verdicts);
    for (const auto& [at, note] : overrules) {
        // To say that a node must be drained is not to say that it was repaired.
        if (note->verdict != NodeAction::drain) {
            verdicts->observed.observations.push_back(
                {.subject = {idAt<NodeId>(at)}, .effect = Effect::vouches, .when = {.imported = note->made}});
        }
    }
    verdicts->ledger = ledgerOf(*verdicts);

    const auto nodes = verdicts->snapshot().nodeCount();
    const auto withoutFaults = [&](std::size_t at) {
        // A bisection has either accused a stranger or seen it pass.
        return at < nodes ? actionWithoutFaults(verdicts->grounds, at) : NodeAction::healthy;
    };
    verdicts->all.reserve(nodes + verdicts->strangers.size());
    for (std::size_t at = 0; at < nodes + verdicts->strangers.size(); ++at) {
        const auto history = verdicts->ledger.episodesOf(idAt<NodeId>(at));
        verdicts->all.push_back(
            {at < nodes ? idAt<NodeId>(at) : noNode,
             at < nodes ? std::string_view() : verdicts->strangers[at - nodes], history,
             verdicts->ledger.observationsOf(idAt<NodeId>(at)),
             !history.empty() && history[0].action ? *history[0].action : withoutFaults(at)});
    }
    for (const auto& [at, note] : overrules) {
        overrule(verdicts->all[at], *note, withoutFaults(at));
    }
    rank(*verdicts);
    return verdicts;
}

} // namespace faultline::verdicts
