#include "core/features/fabric/present/tier_figure.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/present/describe.h"
#include "core/features/fabric/present/names.h"

#include <fmt/format.h>

#include <unordered_set>

namespace faultline::fabric {
namespace {

using Mark = TierFigure::Mark;

class TierBuilder {
public:
    TierBuilder(const Judgement& judgement, const ScopeFilter& filter, std::optional<Mark> chosen)
        : judgement_(&judgement), fabric_(judgement.fabric.get()), filter_(&filter), chosen_(chosen),
          boxOfDevice_(fabric_->devices.size()) {}

    Tiers tiers;
    std::vector<Mark> marks;

    void addBlocks() {
        const auto within = blocksWithin(*fabric_, *filter_);
        // A switch that leads to no host stands above all the others.
        const auto top = static_cast<std::uint8_t>(maxOf(fabric_->blocks, &Block::tier) + 1);
        std::vector<std::vector<std::size_t>> waitingFor(within.size());
        for (const auto at : indexesWhere(within.size(), [&](std::size_t each) { return within[each]; })) {
            const auto& block = fabric_->blocks[at];
            if (block.tier == 1 && addHostsOf(block)) {
                waitingFor[at].push_back(tiers.blocks.size() - 1);
            }
            for (const auto child : waitingFor[at]) {
                tiers.blocks[child].parent = tiers.blocks.size();
            }
            if (block.parent) {
                waitingFor[*block.parent].push_back(tiers.blocks.size());
            }
            const auto first = nextBox();
            for (const auto device : block.switches) {
                boxOfDevice_[device] = addBox(fabric_->devices[device].name,
                                              judgement_->actionOfSwitch(device), {}, {true, device});
            }
            tiers.blocks.push_back({block.tier > 0 ? block.tier : top,
                                    {},
                                    first,
                                    nextBox() - first,
                                    counted(block.switches.size(), "switch")});
        }
        static constexpr std::array names = {"Hosts", "Leaves", "Spines", "Cores"};
        for (std::size_t tier = 0; tier <= maxOf(tiers.blocks, &Tiers::Block::tier); ++tier) {
            const auto name = tier < names.size() ? names.at(tier) : fmt::format("Tier {}", tier);
            tiers.tiers.push_back(tier == top ? "Others" : name);
        }
    }

    void addLines() {
        std::unordered_set<std::uint64_t> joined;
        for (CableAt at = 0; at < fabric_->cables.size(); ++at) {
            const auto& cable = fabric_->cables[at];
            const auto lower = boxOfDevice_[cable.lower.device];
            const auto upper = cable.upper ? boxOfDevice_[cable.upper->device] : std::nullopt;
            const auto action = judgement_->actionOfCable(at);
            const bool standsAlone = needsWork(action) || chosen_ == Mark{false, at};
            if (lower && upper &&
                (standsAlone || joined.insert((std::uint64_t{*lower} << 32U) | *upper).second)) {
                tiers.lines.push_back({*lower, *upper, termOf(action).tone, addMark({false, at})});
            }
        }
    }

private:
    std::uint32_t nextBox() const { return static_cast<std::uint32_t>(tiers.boxes.size()); }

    std::uint32_t addMark(Mark mark) {
        const auto key = static_cast<std::uint32_t>(marks.size());
        marks.push_back(mark);
        // A cable's line comes after the box of its host, and goes over it.
        tiers.chosen = chosen_ == mark ? key : tiers.chosen;
        return key;
    }

    std::uint32_t addBox(std::string label, NodeAction action, Ref ref, Mark mark) {
        tiers.boxes.push_back({std::move(label), {termOf(action).tone, {ref, addMark(mark)}}});
        return nextBox() - 1;
    }

    /// False if it has none to show.
    bool addHostsOf(const Block& block) {
        const auto first = nextBox();
        const auto hosts = filtered(block.hosts, [&](NodeId node) { return filter_->has(node); });
        for (const auto node : hosts) {
            const auto& cables = fabric_->cablesOfNode[indexOf(node)];
            const auto worst =
                std::ranges::min(cables, {}, [&](CableAt at) { return judgement_->actionOfCable(at); });
            const auto action =
                judgement_->shortHosts.contains(node) ? NodeAction::retest : NodeAction::notTested;
            const auto box = addBox(fabric_->snapshot->name(node),
                                    std::min(action, judgement_->actionOfCable(worst)), node, {false, worst});
            for (const auto at : cables) {
                boxOfDevice_[fabric_->cables[at].lower.device] = box;
            }
        }
        // An adapter that names no host is drawn only if its cable is bad, or if no adapter there names one.
        for (const auto leaf : filter_->hasEveryNode() ? block.switches : std::span<const DeviceAt>()) {
            for (const auto at : fabric_->devices[leaf].cables) {
                const auto& cable = fabric_->cables[at];
                if (const auto action = judgement_->actionOfCable(at);
                    fabric_->lowerOf(cable).isNamelessHost() && (hosts.empty() || needsWork(action))) {
                    boxOfDevice_[cable.lower.device] =
                        addBox(fabric_->lowerOf(cable).name, action, {}, {false, at});
                }
            }
        }
        if (nextBox() > first) {
            tiers.blocks.push_back({0,
                                    {},
                                    first,
                                    nextBox() - first,
                                    counted(nextBox() - first, hosts.empty() ? "adapter" : "host")});
        }
        return nextBox() > first;
    }

    const Judgement* judgement_;
    const Fabric* fabric_;
    const ScopeFilter* filter_;
    std::optional<Mark> chosen_;
    std::vector<std::optional<std::uint32_t>> boxOfDevice_;
};

Phrase explainMark(const Judgement& judgement, Mark mark) {
    const auto& fabric = *judgement.fabric;
    const auto reasons =
        mark.isSwitch ? judgement.reasonsOfSwitch(mark.at) : judgement.reasonsOfCable(mark.at);
    const auto head =
        mark.isSwitch ? Phrase(fmt::format("{}, {}", fabric.devices[mark.at].name,
                                           counted(fabric.devices[mark.at].cables.size(), "cable")))
                      : nameOf(fabric, fabric.cables[mark.at]) + " " + fabric.cables[mark.at].rate.label();
    return reasons.empty() ? head : head + "\n" + textOf(reasons);
}

} // namespace

TierFigure tierFigure(const DiagnosisPtr& diagnosis, const Scope& scope, std::optional<Mark> chosen) {
    const ScopeFilter filter(scope, diagnosis->snapshot());
    TierBuilder builder(diagnosis->judgement, filter, chosen);
    builder.addBlocks();
    builder.addLines();
    Figure figure{.title = "The fabric by tiers"};
    if (builder.tiers.lines.empty()) {
        figure.absence = filter.hasEveryNode()
                             ? "A dump of ibnetdiscover or iblinkinfo would show how the ports are cabled."
                             : "No selected node is in the fabric.";
    }
    for (const auto action :
         {NodeAction::drain, NodeAction::retest, NodeAction::monitor, NodeAction::healthy}) {
        figure.legend.push_back({termOf(action).tone, std::string(termOf(action).label)});
    }
    figure.body = std::move(builder.tiers);
    const auto marks = std::make_shared<const std::vector<Mark>>(std::move(builder.marks));
    figure.explain = [diagnosis, marks](std::uint32_t key) {
        return explainMark(diagnosis->judgement, marks->at(key));
    };
    return {std::move(figure), marks};
}

} // namespace faultline::fabric
