#include "core/features/verdicts/verdicts.h"

#include "core/base/ranges.h"
#include "core/features/blackholes/feature.h"
#include "core/features/failures/feature.h"
#include "core/features/health/feature.h"
#include "core/features/notes/feature.h"
#include "core/features/outliers/feature.h"

#include <algorithm>

namespace faultline::verdicts {
namespace {

using findings::Effect;

/// By the place of its verdict, the last note that overrules each node.
std::map<std::size_t, const Note*> overrulesIn(const Verdicts& verdicts) {
    const auto& unknownHosts = verdicts.unknownHosts;
    std::map<std::size_t, const Note*> overrules;
    for (const auto& note : *verdicts.notes) {
        for (const auto& name : note.verdict ? std::span(note.about.nodes) : std::span<const std::string>()) {
            if (const auto node = verdicts.snapshot().findNode(name)) {
                overrules[indexOf(*node)] = &note;
            } else if (const auto found = std::ranges::find(unknownHosts, name);
                       found != unknownHosts.end()) {
                overrules[verdicts.snapshot().nodeCount() +
                          static_cast<std::size_t>(found - unknownHosts.begin())] = &note;
            }
        }
    }
    return overrules;
}

/// By NodeId, whether a pass of some test could matter to it.
std::vector<bool> nodesAwaitingPasses(const Verdicts& verdicts) {
    auto awaits = verdicts.service->awaitsPass;
    for (const auto& each : verdicts.carried) {
        awaits[indexOf(each.subject.node)] = true;
    }
    for (const auto& [at, note] : overrulesIn(verdicts)) {
        awaits[at] = true;
    }
    return awaits;
}

NodeAction actionWithoutFaults(const Verdicts& verdicts, std::size_t node) {
    const auto showsHealth = [node](const findings::ObservedPtr& each) {
        return each->showsHealth && each->showsHealth(idAt<NodeId>(node));
    };
    const auto& log = verdicts.service->logs[node];
    // A log of nothing but errors is no sign of health.
    return !verdicts.tests->lacksAny[node] && (verdicts.tests->hadAny[node] || log.lines > log.errors ||
                                               std::ranges::any_of(verdicts.ofService, showsHealth) ||
                                               std::ranges::any_of(verdicts.ofTests, showsHealth))
               ? NodeAction::healthy
               : NodeAction::notTested;
}

Context contextOf(const findings::SignsPtr& signs, const Scope& period, const Settings& settings) {
    return {signs, period, settings};
}

void observeService(Verdicts& verdicts, const Request& request) {
    for (const auto* each : allFeatures()) {
        if (auto observed = each->observe != nullptr && verdicts.waitedFor(each)
                                ? each->observe(request, verdicts.context)
                                : nullptr) {
            verdicts.ofService.push_back(std::move(observed));
        }
    }
    verdicts.service = request.cachedByScope<serviceRecordOf>(
        verdicts.context, verdicts.ofService, blackholes::attemptsFor(request),
        verdicts.waitedFor(&failures::feature) ? failures::outagesFor(request) : nullptr);
}

void observeTests(Verdicts& verdicts, const Request& request) {
    findings::TestQuery query{nodesAwaitingPasses(verdicts), !verdicts.carried.empty()};
    for (const auto* each : allFeatures()) {
        if (each->observeTests != nullptr && verdicts.waitedFor(each)) {
            verdicts.ofTests.push_back(
                std::make_shared<const Observed>(each->observeTests(request, *verdicts.context, query)));
        }
    }
    verdicts.unknownHosts = std::move(query.unknownHosts);
    verdicts.tests = request.cachedByScope<testsHad>(verdicts.context, outliers::fleetsFor(request));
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
        append(verdicts.shown, places.at(action));
    }
}

findings::Ledger ledgerOf(const Verdicts& verdicts) {
    const auto& service = *verdicts.service;
    std::vector<std::span<const findings::Observation>> observations = {service.observations};
    std::ranges::for_each(verdicts.ofTests,
                          [&](const auto& each) { observations.emplace_back(each->observations); });
    observations.insert(observations.end(), {verdicts.vouchings, verdicts.carried});
    const findings::Rules rules(verdicts.context->settings);
    if (verdicts.unknownHosts.empty()) {
        return findings::fold(observations, service.population, rules);
    }
    auto population = service.population;
    population.nodes.resize(population.nodes.size() + verdicts.unknownHosts.size(),
                            {static_cast<std::uint32_t>(verdicts.context->signs().kinds.all.size())});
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

VerdictsPtr decide(const Request& request, std::vector<findings::Observation> carried,
                   std::vector<const Feature*> pending) {
    const auto whole = request.ofAllJudged();
    auto verdicts =
        std::make_shared<Verdicts>(Verdicts{whole.watchedBy(Progress::unwatched()),
                                            {.nodes = request.scope.nodes, .groups = request.scope.groups},
                                            std::move(carried),
                                            std::move(pending)});
    verdicts->notes = notes::notesFor(whole);
    verdicts->context = whole.cachedByScope<contextOf>(health::signsFor(whole), whole.scope,
                                                       whole.settings.startingWith("verdicts."));
    observeService(*verdicts, whole);
    observeTests(*verdicts, whole);
    const auto overrules = overrulesIn(*verdicts);
    for (const auto& [at, note] : overrules) {
        // To say that a node must be drained is not to say that it was repaired.
        if (note->verdict != NodeAction::drain) {
            verdicts->vouchings.push_back(
                {.subject = {idAt<NodeId>(at)}, .effect = Effect::vouches, .when = {.imported = note->made}});
        }
    }
    verdicts->ledger = ledgerOf(*verdicts);

    const auto nodes = verdicts->snapshot().nodeCount();
    const auto withoutFaults = [&](std::size_t at) {
        // A bisection has either accused an unknown host or seen it pass.
        return at < nodes ? actionWithoutFaults(*verdicts, at) : NodeAction::healthy;
    };
    verdicts->all.reserve(nodes + verdicts->unknownHosts.size());
    for (std::size_t at = 0; at < nodes + verdicts->unknownHosts.size(); ++at) {
        const auto history = verdicts->ledger.episodesOf(idAt<NodeId>(at));
        verdicts->all.push_back(
            {at < nodes ? idAt<NodeId>(at) : noNode,
             at < nodes ? std::string_view() : verdicts->unknownHosts[at - nodes], history,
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
