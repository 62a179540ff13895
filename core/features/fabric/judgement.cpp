#include "core/features/fabric/judgement.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

namespace faultline::fabric {
namespace {

std::span<const Reason> reasonsIn(const Reasons& reasons, std::uint32_t at) {
    const auto found = reasons.find(at);
    return found == reasons.end() ? std::span<const Reason>() : found->second;
}

/// What was once tested, and is now out of sight, is no longer known to be healthy.
NodeAction actionOf(std::span<const Reason> reasons, bool isTested) {
    if (!reasons.empty() && needsWork(reasons[0].action)) {
        return reasons[0].action;
    }
    return isTested && (reasons.empty() || reasons.back().action == NodeAction::healthy)
               ? NodeAction::healthy
               : NodeAction::notTested;
}

std::vector<std::uint32_t> needingWork(const Reasons& reasons) {
    auto bad = mappedIfPresent(reasons, [](const auto& entry) {
        return needsWork(entry.second[0].action) ? std::optional(entry.first) : std::nullopt;
    });
    std::ranges::stable_sort(bad, {}, [&](std::uint32_t at) { return reasons.at(at)[0].action; });
    return bad;
}

} // namespace

Term termOf(Problem problem) {
    static constexpr auto terms = std::to_array<Term>({{"cable_errors", "Errors"},
                                                       {"cable_flaps", "Flaps"},
                                                       {"cable_slow", "Narrow or slow"},
                                                       {"cable_missing", "Missing"},
                                                       {"cable_idle", "Not active"},
                                                       {"cable_wrong_rail", "Wrong rail"},
                                                       {"cable_slow_runs", "Slow NCCL runs"}});
    return terms.at(indexOf(problem));
}

std::span<const Reason> Judgement::reasonsOfCable(CableAt cable) const {
    return reasonsIn(ofCables, cable);
}

std::span<const Reason> Judgement::reasonsOfSwitch(DeviceAt device) const {
    return reasonsIn(ofSwitches, device);
}

NodeAction Judgement::actionOfCable(CableAt cable) const {
    return actionOf(reasonsOfCable(cable),
                    fabric->cables[cable].isCounted || fabric->cables[cable].rate.isKnown());
}

NodeAction Judgement::actionOfSwitch(DeviceAt device) const {
    return actionOf(reasonsOfSwitch(device), fabric->devices[device].isDumped);
}

std::vector<CableAt> Judgement::badCables() const {
    return needingWork(ofCables);
}

std::vector<DeviceAt> Judgement::badSwitches() const {
    return needingWork(ofSwitches);
}

void addReason(Reasons& reasons, std::uint32_t at, Reason reason) {
    auto& own = reasons[at];
    own.insert(std::ranges::upper_bound(own, reason.action, {}, &Reason::action), std::move(reason));
}

Judgement judge(const FabricPtr& fabric, const Settings& settings) {
    Judgement judgement{fabric};
    judgeAbsences(judgement);
    judgeRates(judgement);
    judgeCounters(judgement, settings);
    judgeRails(judgement);
    return judgement;
}

std::vector<std::uint32_t> hostKindsOf(const Snapshot& snapshot) {
    std::map<std::string, std::uint32_t> kinds;
    return mapped(snapshot.records().hosts, [&](std::string name) {
        std::erase_if(name, isDigit);
        return kinds.try_emplace(std::move(name), kinds.size()).first->second;
    });
}

} // namespace faultline::fabric
