// What a dump lacks: the cables and switches of an earlier dump, and the cables that like hosts and switches
// have.
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/judgement.h"

#include <fmt/format.h>

#include <set>

namespace faultline::fabric {
namespace {

/// "the listing of 2026-03-09 09:00:00 UTC", or its file where its time does not tell it from the other's.
std::string titleOf(const When& when, const When& other) {
    return when.time && when.time != other.time ? "the listing of " + displayTime(*when.time)
                                                : when.source->path;
}

/// A dump walks from switch to switch, so a switch whose trunks are all missing is not in it.
bool isGone(const Fabric& fabric, DeviceAt at) {
    const auto& device = fabric.devices[at];
    std::optional<Sight> lacked;
    for (const auto cable : device.cables) {
        const auto& each = fabric.cables[cable];
        if (fabric.isTrunk(each) && !each.lacked &&
            fabric.devices[each.endBeyond(at)->device].seen.listing > device.seen.listing) {
            return false;
        }
        lacked = lacked ? lacked : each.lacked;
    }
    return lacked && isAfter(fabric.whenOf(*lacked), fabric.whenOf(device.seen));
}

Reason reasonOfAbsence(const Fabric& fabric, const Cable& cable, NodeAction action, const Phrase& more) {
    const auto now = fabric.whenOf(*cable.lacked);
    const auto before = fabric.whenOf(cable.seen);
    const bool isOrdered = isAfter(now, before);
    return {Problem::missing,
            isOrdered ? action : std::max(action, NodeAction::retest),
            fmt::format("It is up in {}, and not in {}.{}", titleOf(before, now), titleOf(now, before),
                        isOrdered ? "" : " No date says which is the later.") +
                more,
            {fabric.evidenceOf(*cable.lacked), fabric.evidenceOf(cable.seen)},
            now};
}

std::set<DeviceAt> addGoneSwitches(Judgement& judgement) {
    const auto& fabric = *judgement.fabric;
    std::set<DeviceAt> gone;
    for (const auto at : filtered(fabric.switches, [&](DeviceAt each) { return isGone(fabric, each); })) {
        const auto& own = fabric.devices[at].cables;
        const auto trunks =
            filtered(own, [&](CableAt cable) { return fabric.cables[cable].lacked.has_value(); });
        // With one trunk, that cable is as likely the cause, and cheaper to try.
        auto reason = reasonOfAbsence(fabric, fabric.cables[trunks[0]],
                                      trunks.size() > 1 ? NodeAction::drain : NodeAction::retest,
                                      fmt::format(" Its {} went with it.", counted(own.size(), "cable")));
        addReason(judgement.ofSwitches, at, std::move(reason));
        gone.insert(at);
    }
    return gone;
}

void addMissingCables(Judgement& judgement, const std::set<DeviceAt>& goneSwitches) {
    const auto& fabric = *judgement.fabric;
    const auto isLacked = [&](CableAt at) { return fabric.cables[at].lacked.has_value(); };
    std::vector<NodeId> goneHosts;
    for (CableAt at = 0; at < fabric.cables.size(); ++at) {
        const auto& cable = fabric.cables[at];
        const auto node = fabric.nodeOf(cable);
        if (const auto end =
                cable.upper && goneSwitches.contains(cable.upper->device) ? *cable.upper : cable.lower;
            goneSwitches.contains(end.device)) {
            const auto& own = fabric.devices[end.device].cables;
            const bool isOnlyTrunk = cable.lacked && countIf(own, isLacked) == 1;
            addReason(judgement.ofCables, at,
                      isOnlyTrunk ? reasonOfAbsence(fabric, cable, NodeAction::retest,
                                                    " It was the only way to that switch.")
                                  : Reason{Problem::missing,
                                           NodeAction::notTested,
                                           fmt::format("Its switch {} is gone from the fabric.",
                                                       fabric.devices[end.device].name),
                                           {fabric.evidenceOf(cable.seen)}});
        } else if (!cable.lacked) {
            continue;
        } else if (node == noNode) {
            addReason(judgement.ofCables, at,
                      reasonOfAbsence(fabric, cable,
                                      fabric.isTrunk(cable) ? NodeAction::drain : NodeAction::monitor, ""));
        } else if (const auto& own = fabric.cablesOfNode[indexOf(node)];
                   !std::ranges::all_of(own, isLacked)) {
            addReason(judgement.ofCables, at, reasonOfAbsence(fabric, cable, NodeAction::drain, ""));
        } else if (own.size() == 1) {
            addReason(judgement.ofCables, at,
                      reasonOfAbsence(fabric, cable, NodeAction::retest,
                                      " It is the host's only cable, so the host may be off."));
        } else {
            addReason(judgement.ofCables, at,
                      reasonOfAbsence(fabric, cable, NodeAction::notTested,
                                      " So are all the host's other cables."));
            goneHosts.push_back(node);
        }
    }
    sortUnique(goneHosts);
    if (!goneHosts.empty()) {
        judgement.remarks.push_back(
            {Tone::warning,
             "All the cables of " + fabric.snapshot->list(goneHosts) +
                 " are missing since an earlier dump. Such a host is off, or its driver is not loaded."});
    }
}

/// The count that more than `share` of four or more have; 0 if there is none.
std::size_t countOfMost(std::vector<std::size_t> counts, double share) {
    std::ranges::sort(counts);
    const auto middle = counts.size() < 4 ? 0 : counts[counts.size() / 2];
    return static_cast<double>(std::ranges::count(counts, middle)) >
                   share * static_cast<double>(counts.size())
               ? middle
               : 0;
}

void addShortHosts(Judgement& judgement) {
    const auto& fabric = *judgement.fabric;
    const auto kinds = hostKindsOf(*fabric.snapshot);
    const auto dumpedCablesOf = [&](NodeId node) {
        return filtered(fabric.cablesOfNode[indexOf(node)], [&](CableAt at) {
            return fabric.cables[at].upper && fabric.lowerOf(fabric.cables[at]).isDumped;
        });
    };
    for (const auto& block : fabric.blocks) {
        // An adapter that names no host may be the one that seems missing.
        const bool hasNameless = std::ranges::any_of(block.switches, [&](DeviceAt leaf) {
            return std::ranges::any_of(fabric.devices[leaf].cables, [&](CableAt at) {
                return fabric.lowerOf(fabric.cables[at]).isNamelessHost();
            });
        });
        std::map<std::uint32_t, std::vector<NodeId>> byKind;
        for (const auto node : hasNameless ? std::span<const NodeId>() : block.hosts) {
            byKind[kinds[indexOf(node)]].push_back(node);
        }
        for (const auto& [kind, hosts] : byKind) {
            const auto usual =
                countOfMost(mapped(hosts, [&](NodeId node) { return dumpedCablesOf(node).size(); }), 0.7);
            for (const auto node : hosts) {
                const auto own = dumpedCablesOf(node);
                if (!own.empty() && own.size() < usual) {
                    const auto seen = fabric.cables[own[0]].seen;
                    judgement.shortHosts[node] = {
                        Problem::missing,
                        NodeAction::retest,
                        fmt::format("It has {} on the fabric, where like hosts have {}.",
                                    counted(own.size(), "cable"), usual),
                        {fabric.evidenceOf(seen)},
                        fabric.whenOf(seen)};
                }
            }
        }
    }
}

void addShortSwitches(Judgement& judgement) {
    constexpr std::size_t mostTold = 4;
    const auto& fabric = *judgement.fabric;
    const auto trunksOf = [&](DeviceAt at) {
        return countIf(fabric.devices[at].cables,
                       [&](CableAt cable) { return fabric.isTrunk(fabric.cables[cable]); });
    };
    std::map<std::uint8_t, std::vector<DeviceAt>> byTier;
    std::ranges::for_each(fabric.switches,
                          [&](DeviceAt at) { byTier[fabric.devices[at].tier].push_back(at); });
    byTier.erase(0);
    for (const auto& [tier, switches] : byTier) {
        const auto usual = countOfMost(mapped(switches, trunksOf), 0.5);
        auto lacking = filtered(switches, [&](DeviceAt at) { return trunksOf(at) < usual; });
        std::ranges::stable_sort(lacking, {}, trunksOf);
        const auto names = mapped<Phrase>(firstOf(lacking, mostTold), [&](DeviceAt at) {
            return fmt::format("{} ({})", fabric.devices[at].name, trunksOf(at));
        });
        if (!lacking.empty()) {
            judgement.remarks.push_back(
                {Tone::notice,
                 fmt::format("Most {} have {}, but {} fewer: ",
                             tier == 1 ? "leaves" : fmt::format("switches of tier {}", tier),
                             counted(usual, "trunk"),
                             lacking.size() == 1 ? "one has" : fmt::format("{} have", lacking.size())) +
                     listed(names, mostTold, lacking.size()) + "."});
        }
    }
}

/// A leaf that is off takes one rail from all its hosts alike.
void addShortBlocks(Judgement& judgement) {
    const auto& fabric = *judgement.fabric;
    const auto blocks = filtered(fabric.blocks, [](const Block& block) { return block.hosts.size() > 2; });
    const auto usual =
        countOfMost(mapped(blocks, [](const Block& block) { return block.switches.size(); }), 0.7);
    for (const auto& block : blocks) {
        if (block.switches.size() + 1 == usual && usual > 2) {
            judgement.remarks.push_back(
                {Tone::warning, fmt::format("Most hosts are on {} rails, but ", usual) +
                                    fabric.snapshot->list(block.hosts, 2) +
                                    fmt::format(" are on {}. One of their leaves may be off.", usual - 1)});
        }
    }
}

} // namespace

void judgeAbsences(Judgement& judgement) {
    addMissingCables(judgement, addGoneSwitches(judgement));
    // In a dump that is cut short, anything may seem to lack cables.
    if (std::ranges::any_of(judgement.fabric->listings,
                            [](const auto& each) { return each.listing->isWhole; })) {
        addShortHosts(judgement);
        addShortBlocks(judgement);
        addShortSwitches(judgement);
    }
}

} // namespace faultline::fabric
