#include "core/features/fabric/present/describe.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/digest.h"
#include "core/features/fabric/present/names.h"

#include <fmt/format.h>

namespace faultline::fabric {
namespace {

std::size_t adapterCountOf(const Fabric& fabric) {
    return countIf(fabric.devices, [](const Device& device) {
        return device.kind == Subject::Kind::adapter && !device.cables.empty();
    });
}

std::pair<std::size_t, std::size_t> badCountsOf(const Judgement& judgement, const Shown& shown) {
    return {countIf(shown.cables, [&](CableAt at) { return needsWork(judgement.actionOfCable(at)); }),
            countIf(shown.switches, [&](DeviceAt at) { return needsWork(judgement.actionOfSwitch(at)); })};
}

/// What the files do not let the judgement see.
std::vector<Remark> limitsOf(const Fabric& fabric) {
    std::vector<Remark> limits;
    const auto add = [&](std::size_t count, const std::string& text) {
        if (count > 0) {
            limits.push_back({Tone::unknown, text});
        }
    };
    const auto uncounted = countIf(fabric.cables, [](const Cable& cable) { return !cable.isCounted; });
    add(uncounted,
        uncounted == fabric.cables.size()
            ? "No counters were read, so a cable with errors would not show. Add the output of ibqueryerrors."
            : fmt::format("The counters of {} were not read.", counted(uncounted, "cable")));
    const auto oneEnded = countIf(fabric.cables, [](const Cable& cable) { return !cable.upper; });
    add(oneEnded, fmt::format("For {}, only one end is known. A dump of ibnetdiscover gives the other.",
                              counted(oneEnded, "cable")));
    const auto nameless = countIf(
        fabric.devices, [](const Device& device) { return device.isNamelessHost() && device.isDumped; });
    add(nameless, fmt::format("No host is known for {}, so their cables reach no verdict.",
                              counted(nameless, "adapter")));
    return limits;
}

void addReasons(Section& section, std::span<const Reason> reasons, const Snapshot& snapshot) {
    for (const auto& reason : reasons) {
        section.blocks.emplace_back(
            Remark{needsWork(reason.action) ? termOf(reason.action).tone : Tone::plain, reason.text});
        for (const auto place : firstOf(reason.evidence, 2)) {
            section.blocks.emplace_back(snapshot.quote(place));
        }
    }
}

Facts factsOf(std::vector<Fact> all) {
    std::erase_if(all, [](const Fact& fact) { return fact.value.empty(); });
    return {"", std::move(all)};
}

Fact factOfAction(NodeAction action) {
    return {"Action", std::string(termOf(action).label), termOf(action).tone};
}

} // namespace

Shown Shown::withReasons(const Judgement& judgement) const {
    return {filtered(cables, [&](CableAt at) { return judgement.ofCables.contains(at); }),
            filtered(switches, [&](DeviceAt at) { return judgement.ofSwitches.contains(at); })};
}

std::vector<bool> blocksWithin(const Fabric& fabric, const ScopeFilter& filter) {
    std::vector<bool> within(fabric.blocks.size(), filter.hasEveryNode());
    for (std::size_t at = 0; at < within.size(); ++at) {
        const auto& block = fabric.blocks[at];
        within[at] =
            within[at] || std::ranges::any_of(block.hosts, [&](NodeId node) { return filter.has(node); });
        if (within[at] && block.parent) {
            within[*block.parent] = true;
        }
    }
    return within;
}

Shown shownOf(const Diagnosis& diagnosis, const Scope& scope) {
    const auto& fabric = diagnosis.fabric();
    const ScopeFilter filter(scope, diagnosis.snapshot());
    const auto blocks = blocksWithin(fabric, filter);
    const auto isWithin = [&](const Device& device) {
        return filter.hasEveryNode() ||
               (device.isSwitch() ? blocks[device.block] : device.node != noNode && filter.has(device.node));
    };
    // The hosts' cables in the order of the hosts, and then the others switch by switch.
    std::vector<CableAt> cables;
    std::vector<bool> isListed(fabric.cables.size());
    const auto add = [&](CableAt at) {
        if (!isListed[at] && isWithin(fabric.lowerOf(fabric.cables[at]))) {
            isListed[at] = true;
            cables.push_back(at);
        }
    };
    for (auto own : fabric.cablesOfNode) {
        std::ranges::stable_sort(own, naturalLess, [&](CableAt at) -> const std::string& {
            return fabric.lowerOf(fabric.cables[at]).name;
        });
        std::ranges::for_each(own, add);
    }
    for (const auto at : fabric.switches) {
        auto own = filtered(fabric.devices[at].cables,
                            [&](CableAt cable) { return fabric.cables[cable].lower.device == at; });
        std::ranges::sort(own, {}, [&](CableAt cable) { return fabric.cables[cable].lower.port; });
        std::ranges::for_each(own, add);
    }
    for (CableAt at = 0; at < fabric.cables.size(); ++at) {
        add(at);
    }
    Shown shown{std::move(cables),
                filtered(fabric.switches, [&](DeviceAt at) { return isWithin(fabric.devices[at]); })};
    const auto& judgement = diagnosis.judgement;
    const auto sortByAction = [](std::vector<std::uint32_t>& list, const Reasons& reasons, auto actionOf) {
        const auto rest =
            std::ranges::stable_partition(list, [&](std::uint32_t at) { return reasons.contains(at); });
        std::ranges::stable_sort(list.begin(), rest.begin(), {}, actionOf);
    };
    sortByAction(shown.cables, judgement.ofCables, [&](CableAt at) { return judgement.actionOfCable(at); });
    sortByAction(shown.switches, judgement.ofSwitches,
                 [&](DeviceAt at) { return judgement.actionOfSwitch(at); });
    return shown;
}

std::string sizeOf(const Fabric& fabric) {
    return countsListed({{fabric.switches.size(), "switch"},
                         {adapterCountOf(fabric), "adapter"},
                         {fabric.cables.size(), "cable"}});
}

Remark conclusionOf(const Judgement& judgement, const Shown& shown) {
    const auto& fabric = *judgement.fabric;
    const auto asked = maxOf(fabric.listings, [](const auto& each) { return each.listing->portsAsked; });
    if (fabric.cables.empty()) {
        return asked > 0 ? Remark{Tone::good,
                                  fmt::format(
                                      "None of the {} that ibqueryerrors asked counts an error of its cable.",
                                      counted(asked, "port"))}
                         : Remark{Tone::unknown, "The files show no InfiniBand cable."};
    }
    const auto [cables, switches] = badCountsOf(judgement, shown);
    const auto bad = countsListed({{cables, "cable"}, {switches, "switch"}});
    // ibqueryerrors leaves out the clean ports.
    const bool isPartial = asked > 0 && std::ranges::none_of(fabric.devices, &Device::isDumped);
    const auto size = fmt::format("The files show {}{}. ", sizeOf(fabric),
                                  isPartial ? fmt::format(", out of the {} that ibqueryerrors asked",
                                                          counted(asked, "port"))
                                            : "") +
                      (shown.cables.size() < fabric.cables.size() ? "In the selection, " : "");
    const bool startsSentence = size.ends_with(". ");
    if (bad.empty()) {
        return {Tone::good, size + (startsSentence ? "No" : "no") + " cable or switch needs work."};
    }
    return {Tone::warning, size + bad + (cables + switches == 1 ? " needs work." : " need work.")};
}

Tally tallyOf(const Judgement& judgement, const Shown& shown) {
    const auto& fabric = *judgement.fabric;
    const auto [cables, switches] = badCountsOf(judgement, shown);
    return {{{"Switches", Value(shown.switches.size()).text(0)},
             countOf("Adapters", adapterCountOf(fabric)),
             countOf("Cables", shown.cables.size()),
             countOf("Bad cables", cables, Tone::bad),
             {"Bad switches", Value(switches).text(0), switches > 0 ? Tone::bad : Tone::plain}}};
}

Section summaryOf(const Diagnosis& diagnosis, const Shown& shown) {
    constexpr std::size_t mostTold = 6;
    const auto& judgement = diagnosis.judgement;
    Section section{"Fabric", {conclusionOf(judgement, shown)}};
    append(section.blocks, firstOf(diagnosis.shared, mostTold));
    append(section.blocks, std::span(judgement.remarks));
    if (!judgement.shortHosts.empty()) {
        const auto hosts = mapped(judgement.shortHosts, [](const auto& entry) { return entry.first; });
        section.blocks.emplace_back(
            Remark{Tone::warning,
                   "With fewer cables than like hosts: " + diagnosis.snapshot().list(hosts, mostTold) + "."});
    }
    append(section.blocks, limitsOf(diagnosis.fabric()));
    return section;
}

std::vector<Section> describe(const DiagnosisPtr& diagnosis, const Shown& shown, std::size_t mostListed) {
    const auto& judgement = diagnosis->judgement;
    auto section = summaryOf(*diagnosis, shown);
    // The switch has the reason of the cables that it explains.
    const auto told = filtered(shown.withReasons(judgement).cables,
                               [&](CableAt at) { return needsWork(judgement.actionOfCable(at)); });
    auto cables = cableTable(diagnosis, told);
    cables.title = "Cables that need work";
    auto switches = switchTable(diagnosis, shown.withReasons(judgement).switches);
    switches.title = "Switches that need work";
    for (const auto* table : {&switches, &cables}) {
        if (table->rows > 0) {
            section.blocks.emplace_back(table->cutTo(mostListed));
        }
    }
    return {std::move(section)};
}

Section describeCable(const Judgement& judgement, CableAt cable) {
    const auto& fabric = *judgement.fabric;
    const auto& own = fabric.cables[cable];
    const auto reasons = judgement.reasonsOfCable(cable);
    Section section{fabric.isTrunk(own) ? "Trunk" : "Cable",
                    {Remark{Tone::plain, nameOf(fabric, own)},
                     factsOf({factOfAction(judgement.actionOfCable(cable)),
                              {"Rate", own.rate.label()},
                              {"Serial", std::string(own.serial)},
                              {"Counters", own.isCounted ? "read" : "not read"}})}};
    if (needsWork(judgement.actionOfCable(cable))) {
        section.blocks.emplace_back(
            Remark{Tone::accent, fmt::format("To do: {}", adviceForCable(reasons[0]))});
    }
    addReasons(section, reasons, *fabric.snapshot);
    if (reasons.empty()) {
        section.blocks.emplace_back(fabric.snapshot->quote(fabric.evidenceOf(own.seen)));
    }
    return section;
}

Section describeSwitch(const Judgement& judgement, DeviceAt device) {
    constexpr std::size_t mostTold = 8;
    const auto& fabric = *judgement.fabric;
    const auto& own = fabric.devices[device];
    const auto reasons = judgement.reasonsOfSwitch(device);
    Section section{"Switch " + own.name,
                    {factsOf({factOfAction(judgement.actionOfSwitch(device)),
                              {"Tier", own.tier > 0 ? std::to_string(own.tier) : ""},
                              {"Cables", std::to_string(own.cables.size())},
                              {"GUID", own.guid != 0 ? fmt::format("{:#018x}", own.guid) : ""},
                              {"Serial", std::string(own.serial)}})}};
    if (needsWork(judgement.actionOfSwitch(device))) {
        section.blocks.emplace_back(
            Remark{Tone::accent, fmt::format("To do: {}", adviceForSwitch(reasons[0]))});
    }
    addReasons(section, reasons, *fabric.snapshot);
    const auto bad = filtered(own.cables, [&](CableAt at) { return needsWork(judgement.actionOfCable(at)); });
    for (const auto at : firstOf(bad, mostTold)) {
        section.blocks.emplace_back(
            Remark{termOf(judgement.actionOfCable(at)).tone,
                   nameOf(fabric, fabric.cables[at]) + ": " + judgement.reasonsOfCable(at)[0].text});
    }
    if (reasons.empty()) {
        section.blocks.emplace_back(fabric.snapshot->quote(fabric.evidenceOf(own.seen)));
    }
    return section;
}

Section describeCablesOf(const Judgement& judgement, NodeId node) {
    const auto& fabric = *judgement.fabric;
    auto cables = fabric.cablesOfNode[indexOf(node)];
    std::ranges::stable_sort(cables, naturalLess, [&](CableAt at) -> const std::string& {
        return fabric.lowerOf(fabric.cables[at]).name;
    });
    Facts facts{.layout = Facts::Layout::list};
    for (const auto at : cables) {
        const auto& cable = fabric.cables[at];
        const auto reasons = judgement.reasonsOfCable(at);
        const auto action = judgement.actionOfCable(at);
        std::vector<std::string> parts = {
            cable.upper ? nameOf(fabric, *cable.upper).text() : "", cable.rate.label(),
            action == NodeAction::healthy || reasons.empty() ? "" : lower(termOf(reasons[0].problem).label)};
        std::erase(parts, "");
        facts.items.push_back({fabric.lowerOf(cable).name,
                               parts.empty() ? std::string(termOf(action).label) : join(parts, ", "),
                               needsWork(action) ? termOf(action).tone : Tone::plain});
    }
    return {"Cables", {std::move(facts)}};
}

} // namespace faultline::fabric
