#include "core/base/disjoint_sets.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/switch_tiers.h"
#include "core/features/fabric/join_steps.h"

namespace faultline::fabric {
namespace {

/// By device, with empty entries for the adapters.
std::vector<CabledSwitch> cabledSwitchesOf(const Fabric& fabric) {
    std::vector<CabledSwitch> cabled(fabric.devices.size());
    for (const auto at : fabric.switches) {
        for (const auto cable : fabric.devices[at].cables) {
            const auto end = fabric.cables[cable].endBeyond(at);
            if (end && fabric.devices[end->device].isSwitch()) {
                cabled[at].neighbours.push_back(end->device);
            } else if (end && !fabric.devices[end->device].isPartOfSwitch()) {
                ++cabled[at].hosts;
            }
        }
        sortUnique(cabled[at].neighbours);
    }
    return cabled;
}

std::vector<DeviceAt> leavesOfNode(const Fabric& fabric, std::size_t node) {
    auto leaves = mappedIfPresent(fabric.cablesOfNode[node], [&](CableAt at) {
        const auto& upper = fabric.cables[at].upper;
        return upper && fabric.devices[upper->device].tier == 1 ? std::optional(upper->device) : std::nullopt;
    });
    sortUnique(leaves);
    return leaves;
}

/// Leaves are the rails of one block if they share half their hosts. One host that is cabled amiss joins
/// none.
void joinRails(const Fabric& fabric, std::span<const CabledSwitch> cabled, DisjointSets& sets) {
    constexpr std::size_t mostRails = 64;
    std::map<std::pair<DeviceAt, DeviceAt>, std::size_t> shared;
    for (std::size_t node = 0; node < fabric.cablesOfNode.size(); ++node) {
        const auto all = leavesOfNode(fabric, node);
        const auto leaves = firstOf(all, mostRails);
        for (std::size_t a = 0; a < leaves.size(); ++a) {
            std::ranges::for_each(leaves.subspan(a + 1), [&](DeviceAt b) { ++shared[{leaves[a], b}]; });
        }
    }
    for (const auto& [pair, hosts] : shared) {
        if (hosts * 2 >= std::min(cabled[pair.first].hosts, cabled[pair.second].hosts)) {
            sets.union_set(pair.first, pair.second);
        }
    }
}

void addBlocksOfTier(Fabric& fabric, std::uint8_t tier, DisjointSets& sets) {
    const auto firstNew = fabric.blocks.size();
    std::map<std::size_t, std::uint32_t> blockOfSet;
    for (const auto at : fabric.switches) {
        if (auto& device = fabric.devices[at]; device.tier == tier) {
            device.block = blockOfSet.try_emplace(sets.find_set(at), fabric.blocks.size()).first->second;
            fabric.blocks.resize(firstNew + blockOfSet.size(), {.tier = tier});
            fabric.blocks[device.block].switches.push_back(at);
        }
    }
    for (auto& block : std::span(fabric.blocks).first(firstNew)) {
        if (const auto above = blockOfSet.find(sets.find_set(block.switches[0]));
            !block.parent && above != blockOfSet.end()) {
            block.parent = above->second;
        }
    }
}

void placeHostsInBlocks(Fabric& fabric) {
    fabric.blockOfNode.resize(fabric.cablesOfNode.size());
    for (std::size_t node = 0; node < fabric.cablesOfNode.size(); ++node) {
        const auto blocks =
            mapped(leavesOfNode(fabric, node), [&](DeviceAt leaf) { return fabric.devices[leaf].block; });
        if (!blocks.empty()) {
            const auto commonest =
                std::ranges::max(blocks, {}, [&](auto block) { return std::ranges::count(blocks, block); });
            fabric.blockOfNode[node] = commonest;
            fabric.blocks[commonest].hosts.push_back(idAt<NodeId>(node));
        }
    }
}

} // namespace

void arrangeTiers(Fabric& fabric) {
    auto& devices = fabric.devices;
    for (CableAt at = 0; at < fabric.cables.size(); ++at) {
        std::ranges::for_each(fabric.cables[at].ends(),
                              [&](End end) { devices[end.device].cables.push_back(at); });
    }
    fabric.switches =
        indexesWhere<DeviceAt>(devices.size(), [&](DeviceAt at) { return devices[at].isSwitch(); });
    std::ranges::stable_sort(fabric.switches, naturalLess,
                             [&](DeviceAt at) -> const std::string& { return devices[at].name; });
    const auto cabled = cabledSwitchesOf(fabric);
    const auto tiers = tiersOf(cabled);
    std::vector<std::size_t> ranks(devices.size());
    for (std::size_t rank = 0; const auto at : fabric.switches) {
        devices[at].tier = tiers[at];
        ranks[at] = ++rank;
    }

    fabric.cablesOfNode.resize(fabric.snapshot->nodeCount());
    const auto heightOf = [&](End end) {
        const auto& device = devices[end.device];
        return std::tuple(device.isSwitch(), device.tier, ranks[end.device], device.node, end.port);
    };
    for (CableAt at = 0; at < fabric.cables.size(); ++at) {
        auto& cable = fabric.cables[at];
        if (cable.upper && heightOf(*cable.upper) < heightOf(cable.lower)) {
            std::swap(cable.lower, *cable.upper);
        }
        for (const auto end : cable.ends()) {
            if (const auto node = devices[end.device].node; node != noNode) {
                fabric.cablesOfNode[indexOf(node)].push_back(at);
            }
        }
    }

    DisjointSets sets(devices.size());
    joinRails(fabric, cabled, sets);
    const int highest = maxOf(tiers, std::identity());
    for (int tier = 1; tier <= highest; ++tier) {
        for (const auto at : fabric.switches) {
            for (const auto other : tiers[at] == tier ? cabled[at].neighbours : std::span<const DeviceAt>()) {
                if (tiers[other] < tier) {
                    sets.union_set(at, other);
                }
            }
        }
        addBlocksOfTier(fabric, static_cast<std::uint8_t>(tier), sets);
    }
    addBlocksOfTier(fabric, 0, sets);
    placeHostsInBlocks(fabric);
}

} // namespace faultline::fabric
