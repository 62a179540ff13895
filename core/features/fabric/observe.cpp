#include "core/features/fabric/observe.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/present/names.h"

#include <fmt/format.h>

namespace faultline::fabric {
namespace {

findings::Proof proofOfItem(std::string key) {
    return {.choices = {{pageChoices::hardwareItem, std::move(key)}}};
}

const catalog::Fault& faultOf(const findings::Context& context, const Reason& reason) {
    const auto* milder = reason.action == NodeAction::retest ? "_doubt" : "_warning";
    return context.faults().at(
        fmt::format("{}{}", termOf(reason.problem).key, reason.action == NodeAction::drain ? "" : milder));
}

/// As ibstat's reader names a port.
findings::NodePart portOfHost(const Fabric& fabric, End end) {
    const auto& adapter = fabric.devices[end.device];
    return {adapter.node, Part::port(fmt::format("{} port {}", adapter.name, end.port))};
}

/// The checks of a node's own listing of its ports have said the same.
bool isToldByChecks(const Fabric& fabric, const Cable& cable, const Reason& reason) {
    return reason.problem == Problem::idle &&
           fabric.listings[cable.seen.listing].listing->tool == FabricListing::Tool::sysfs;
}

Phrase textForHost(const Fabric& fabric, const Cable& cable, const Reason& reason) {
    const auto name = nameOf(fabric, cable);
    const auto text = findings::withoutFullStop(reason.text);
    // A cable of which one end is known has the name of that port.
    return text.text().starts_with(name.text()) ? text : "Its cable " + name + ": " + text;
}

findings::Finding findingOn(const Phrase& name, std::span<const Reason> reasons, std::string_view advice,
                            std::string key) {
    const auto action = termOf(reasons[0].action);
    return {.remark = {action.tone, std::string(action.label) + " " + name + ": " + reasons[0].text +
                                        fmt::format(" {}", advice)},
            .page = page::hardware,
            .proof = proofOfItem(std::move(key))};
}

} // namespace

findings::Observed observeCables(const findings::ContextPtr& context, const JudgementPtr& judgement) {
    findings::Observed out{.inputs = {judgement}};
    const auto* fabric = judgement->fabric.get();
    const auto* test = &context->faults().test("fabric");
    for (const auto& [at, reasons] : judgement->ofCables) {
        const auto& cable = fabric->cables[at];
        for (const auto& reason : fabric->nodeOf(cable) == noNode ? std::span<const Reason>() : reasons) {
            if (!needsWork(reason.action) || isToldByChecks(*fabric, cable, reason)) {
                continue;
            }
            out.observations.push_back({.subject = portOfHost(*fabric, cable.lower),
                                        .when = reason.when,
                                        .fault = &faultOf(*context, reason),
                                        .test = test,
                                        .account = [fabric, cableAt = at, &reason] {
                                            return findings::Account{
                                                .text = textForHost(*fabric, fabric->cables[cableAt], reason),
                                                .evidence = reason.evidence,
                                                .page = page::hardware,
                                                .advice = adviceForCable(reason),
                                                .isDated = true,
                                                .proof = proofOfItem(keyOfCable(*fabric, cableAt))};
                                        }});
        }
    }
    for (const auto& [node, reason] : judgement->shortHosts) {
        out.observations.push_back({.subject = {node},
                                    .when = reason.when,
                                    .fault = &faultOf(*context, reason),
                                    .test = test,
                                    .account = [own = &reason] {
                                        return findings::Account{findings::withoutFullStop(own->text),
                                                                 own->evidence, page::hardware};
                                    }});
    }
    const auto soundCablesOf = [judged = judgement.get()](NodeId node) {
        return countIf(judged->fabric->cablesOfNode[indexOf(node)], [&](CableAt at) {
            return judged->fabric->cables[at].isCounted && judged->actionOfCable(at) == NodeAction::healthy;
        });
    };
    out.showsHealth = [soundCablesOf](NodeId node) { return soundCablesOf(node) > 0; };
    out.record = [soundCablesOf](NodeId node) {
        return soundCablesOf(node) > 0 ? fmt::format("has {} with sound counters",
                                                     counted(soundCablesOf(node), "InfiniBand cable"))
                                       : "";
    };
    return out;
}

std::vector<findings::Observation> passesOf(const Judgement& judgement, const findings::Context& context,
                                            const findings::TestQuery& query) {
    const auto& fabric = *judgement.fabric;
    std::vector<findings::Observation> passes;
    for (std::size_t node = 0; query.carriesFaults && node < fabric.cablesOfNode.size(); ++node) {
        for (const auto at :
             query.awaitsPass[node] ? fabric.cablesOfNode[node] : std::span<const CableAt>()) {
            if (const auto& cable = fabric.cables[at]; cable.isCounted &&
                                                       judgement.actionOfCable(at) == NodeAction::healthy &&
                                                       fabric.nodeOf(cable) == idAt<NodeId>(node)) {
                passes.push_back({.subject = portOfHost(fabric, cable.lower),
                                  .effect = findings::Effect::passes,
                                  .when = fabric.whenOf(cable.seen),
                                  .test = &context.faults().test("fabric"),
                                  .whole = true,
                                  .account = [seen = fabric.evidenceOf(cable.seen)] {
                                      return findings::Account{
                                          "a check of the fabric", {seen}, page::hardware};
                                  }});
            }
        }
    }
    return passes;
}

std::vector<findings::Finding> findingsOf(const Diagnosis& diagnosis) {
    constexpr std::size_t mostTold = 5;
    const auto& judgement = diagnosis.judgement;
    const auto& fabric = diagnosis.fabric();
    const auto switches = judgement.badSwitches();
    const auto cables = filtered(judgement.badCables(),
                                 [&](CableAt at) { return fabric.nodeOf(fabric.cables[at]) == noNode; });
    std::vector<findings::Finding> found;
    for (const auto at : firstOf(switches, mostTold)) {
        if (const auto reasons = judgement.reasonsOfSwitch(at); reasons[0].problem != Problem::slowRuns) {
            found.push_back(findingOn("the switch " + fabric.devices[at].name, reasons,
                                      adviceForSwitch(reasons[0]), keyOfSwitch(fabric, at)));
        }
    }
    for (const auto at : firstOf(cables, mostTold)) {
        const auto reasons = judgement.reasonsOfCable(at);
        found.push_back(findingOn("the cable " + nameOf(fabric, fabric.cables[at]), reasons,
                                  adviceForCable(reasons[0]), keyOfCable(fabric, at)));
    }
    if (switches.size() > mostTold || cables.size() > mostTold) {
        found.push_back({{Tone::warning,
                          fmt::format("In all, {} and {} need work, besides the hosts' own cables.",
                                      counted(switches.size(), "switch"), counted(cables.size(), "cable"))},
                         page::hardware});
    }
    for (const auto* remarks : {&diagnosis.shared, &judgement.remarks}) {
        append(found, mapped(*remarks,
                             [](const Remark& remark) { return findings::Finding{remark, page::hardware}; }));
    }
    return found;
}

} // namespace faultline::fabric
