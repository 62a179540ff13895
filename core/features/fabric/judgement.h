#pragma once

#include "core/features/fabric/fabric.h"
#include "core/findings/note.h"

namespace faultline::fabric {

enum class Problem : std::uint8_t {
    errors,
    flaps,
    slow,
    missing,
    idle,
    wrongRail,
    /// NCCL runs that cross it are slow.
    slowRuns
};

/// Its key is the id of a host's fault, and its label the fault's title.
Term termOf(Problem problem);

/// Why a cable or a switch has its action. One whose action is `healthy` says why something is no fault.
struct Reason {
    Problem problem = Problem::errors;
    NodeAction action = NodeAction::healthy;
    /// A sentence.
    Phrase text;
    std::vector<Evidence> evidence;
    When when = {};
    /// Where it can say more than the usual advice for its problem.
    std::string advice = {};
};

/// The strongest action first.
using Reasons = std::map<std::uint32_t, std::vector<Reason>>;

struct Judgement {
    FabricPtr fabric;
    /// By CableAt and by DeviceAt, for those that have any.
    Reasons ofCables = {};
    Reasons ofSwitches = {};
    /// The hosts that a dump shows with fewer cables than their like.
    std::map<NodeId, Reason> shortHosts = {};
    /// What stands out in the fabric as a whole.
    std::vector<Remark> remarks = {};

    std::span<const Reason> reasonsOfCable(CableAt cable) const;
    std::span<const Reason> reasonsOfSwitch(DeviceAt device) const;
    NodeAction actionOfCable(CableAt cable) const;
    NodeAction actionOfSwitch(DeviceAt device) const;
    /// Those that are to be drained, retested or monitored, the strongest action first.
    std::vector<CableAt> badCables() const;
    std::vector<DeviceAt> badSwitches() const;
};
using JudgementPtr = std::shared_ptr<const Judgement>;

constexpr bool needsWork(NodeAction action) {
    return action <= NodeAction::monitor;
}

void addReason(Reasons& reasons, std::uint32_t at, Reason reason);

Judgement judge(const FabricPtr& fabric, const Settings& settings);

// The steps of judge().
void judgeCounters(Judgement& judgement, const Settings& settings);
void judgeRates(Judgement& judgement);
void judgeAbsences(Judgement& judgement);
void judgeRails(Judgement& judgement);

/// By NodeId, a number that hosts share if their names differ only in digits.
std::vector<std::uint32_t> hostKindsOf(const Snapshot& snapshot);

} // namespace faultline::fabric
