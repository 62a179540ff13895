#include "core/base/ranges.h"
#include "core/features/fabric/present/names.h"
#include "core/features/postmortem/surroundings.h"

#include <set>

namespace faultline::postmortem {
namespace {

/// A link that is slow or on the wrong rail still carries a connection.
bool breaksConnections(std::span<const fabric::Reason> reasons) {
    using enum fabric::Problem;
    return !reasons.empty() && fabric::needsWork(reasons[0].action) && reasons[0].problem != slow &&
           reasons[0].problem != wrongRail;
}

/// The blocks of switches that have some of the nodes below them, and not all.
std::set<std::uint32_t> blocksLeftBy(std::span<const NodeId> nodes, const fabric::Fabric& fabric) {
    const auto known =
        countIf(nodes, [&](NodeId node) { return fabric.blockOfNode[indexOf(node)].has_value(); });
    std::set<std::uint32_t> left;
    for (const auto& [block, below] : fabric.hostsByBlock(nodes)) {
        if (below.size() < known) {
            left.insert(block);
        }
    }
    return left;
}

} // namespace

void joinFabric(Diagnosis& diagnosis, const fabric::Judgement& judgement) {
    constexpr std::size_t mostTold = 3;
    const auto& fabric = *judgement.fabric;
    const auto& ends = diagnosis.ends;
    if (ends.empty()) {
        return;
    }
    const auto left = blocksLeftBy(ends, fabric);
    std::vector<std::pair<Phrase, const fabric::Reason*>> onTheWay;
    std::vector<NodeId> withBadCables;
    for (const auto at : judgement.badCables()) {
        const auto& cable = fabric.cables[at];
        const auto reasons = judgement.reasonsOfCable(at);
        const bool isOfEnd = std::ranges::binary_search(ends, fabric.nodeOf(cable));
        if (breaksConnections(reasons) &&
            (isOfEnd || (fabric.isTrunk(cable) && left.contains(fabric.lowerOf(cable).block)))) {
            onTheWay.emplace_back((isOfEnd ? "The cable " : "The trunk ") + nameOf(fabric, cable),
                                  reasons.data());
            withBadCables.push_back(fabric.nodeOf(cable));
        }
    }
    for (const auto at : judgement.badSwitches()) {
        const auto& device = fabric.devices[at];
        if (std::ranges::any_of(
                ends, [&](NodeId node) { return fabric.blockOfNode[indexOf(node)] == device.block; }) ||
            std::ranges::any_of(left,
                                [&](auto block) { return fabric.blocks[block].parent == device.block; })) {
            onTheWay.emplace_back("The switch " + device.name, judgement.reasonsOfSwitch(at).data());
            withBadCables.push_back(noNode);
        }
    }
    for (const auto& [name, reason] : firstOf(onTheWay, mostTold)) {
        diagnosis.notes.push_back(
            name + " lies on the way of a connection that failed, and needs work: " + reason->text);
        diagnosis.evidence.push_back(reason->evidence.at(0));
    }
    sortUnique(withBadCables);
    // Among many ends, one may have a bad cable by chance.
    if (diagnosis.blamed.empty() && ends.size() == 2 && withBadCables.size() == 1 &&
        withBadCables[0] != noNode) {
        diagnosis.blamed.push_back(
            {withBadCables[0], "", "is the end of the failed connection that has a bad cable"});
    }
}

} // namespace faultline::postmortem
