// In a fabric of rails, the same adapter of every host goes to the same leaf.
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/judgement.h"

#include <fmt/format.h>

namespace faultline::fabric {
namespace {

/// "HCA-5 (mlx5_4)", since it is easily taken for mlx5_5.
std::string withDeviceName(std::string_view adapter) {
    const auto device = deviceNameOf(adapter);
    return device == adapter ? device : fmt::format("{} ({})", adapter, device);
}

class RailJudge {
public:
    explicit RailJudge(Judgement& judgement)
        : judgement_(&judgement), fabric_(judgement.fabric.get()), kinds_(hostKindsOf(*fabric_->snapshot)) {
        for (const auto& cable : fabric_->cables) {
            if (isOnRail(cable)) {
                ++adapters_[leafOf(cable)][adapterOf(cable)];
                spellings_[{leafOf(cable), adapterOf(cable)}] = fabric_->lowerOf(cable).name;
            }
        }
        for (const auto& [leaf, counts] : adapters_) {
            const auto& [rail, count] =
                *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
            railOf_[leaf] = rail;
            if (count > 1) {
                leavesOfRail_[{leaf.second, rail}].push_back(leaf.first);
            }
        }
    }

    void judge(NodeId node) {
        auto own = filtered(fabric_->cablesOfNode[indexOf(node)],
                            [&](CableAt at) { return isOnRail(fabric_->cables[at]); });
        const auto strays = filtered(own, [&](CableAt at) { return isStray(fabric_->cables[at]); });
        if (strays.empty() || isRenumbered(std::move(own))) {
            return;
        }
        for (const auto at : strays) {
            const auto& cable = fabric_->cables[at];
            const auto leaf = leafOf(cable);
            auto text =
                fmt::format("It joins {} to {}, where {} have their {}.",
                            withDeviceName(fabric_->lowerOf(cable).name), fabric_->devices[leaf.first].name,
                            counted(adapters_.at(leaf).at(railOf_.at(leaf)), "like host"),
                            withDeviceName(spellings_.at({leaf, railOf_.at(leaf)})));
            const auto right =
                filtered(leavesOfRail_.at({leaf.second, adapterOf(cable)}), [&](DeviceAt other) {
                    return fabric_->devices[other].block == fabric_->blockOfNode[indexOf(node)];
                });
            text +=
                right.size() == 1 ? fmt::format(" It belongs on {}.", fabric_->devices[right[0]].name) : "";
            addReason(judgement_->ofCables, at,
                      {Problem::wrongRail,
                       NodeAction::monitor,
                       text,
                       {fabric_->evidenceOf(cable.seen)},
                       fabric_->whenOf(cable.seen),
                       right.size() == 1
                           ? fmt::format("Move the cable to {}.", fabric_->devices[right[0]].name)
                           : ""});
        }
    }

private:
    /// A leaf, as the hosts of one kind use it.
    using Leaf = std::pair<DeviceAt, std::uint32_t>;

    bool isOnRail(const Cable& cable) const {
        return fabric_->nodeOf(cable) != noNode && fabric_->lowerOf(cable).hasOwnName && cable.upper &&
               !cable.lacked && fabric_->devices[cable.upper->device].isSwitch();
    }
    Leaf leafOf(const Cable& cable) const {
        return {cable.upper->device, kinds_[indexOf(fabric_->nodeOf(cable))]};
    }
    std::string adapterOf(const Cable& cable) const {
        const auto name = deviceNameOf(fabric_->lowerOf(cable).name);
        return cable.lower.port > 1 ? fmt::format("{} port {}", name, cable.lower.port) : name;
    }

    /// Its adapter is rare on its leaf, and the usual one on another.
    bool isStray(const Cable& cable) const {
        const auto leaf = leafOf(cable);
        const auto& counts = adapters_.at(leaf);
        return counts.at(adapterOf(cable)) * 3 <= counts.at(railOf_.at(leaf)) &&
               leavesOfRail_.contains({leaf.second, adapterOf(cable)});
    }

    /// When a host loses or gains an adapter, the numbers of the later ones shift, but they keep their order.
    bool isRenumbered(std::vector<CableAt> cables) const {
        std::ranges::sort(cables, naturalLess, [&](CableAt at) { return adapterOf(fabric_->cables[at]); });
        const auto rails =
            mapped(cables, [&](CableAt at) { return railOf_.at(leafOf(fabric_->cables[at])); });
        return std::ranges::adjacent_find(rails, std::not_fn(naturalLess)) == rails.end();
    }

    Judgement* judgement_;
    const Fabric* fabric_;
    std::vector<std::uint32_t> kinds_;
    std::map<Leaf, std::map<std::string, std::size_t>> adapters_;
    /// As one of the hosts spells it.
    std::map<std::pair<Leaf, std::string>, std::string_view> spellings_;
    /// The adapter that is commonest on it.
    std::map<Leaf, std::string> railOf_;
    /// By the kind of host and the adapter.
    std::map<std::pair<std::uint32_t, std::string>, std::vector<DeviceAt>> leavesOfRail_;
};

} // namespace

void judgeRails(Judgement& judgement) {
    RailJudge rails(judgement);
    for (std::size_t node = 0; node < judgement.fabric->cablesOfNode.size(); ++node) {
        rails.judge(idAt<NodeId>(node));
    }
}

} // namespace faultline::fabric
