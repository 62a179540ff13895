// No source gives a run's routes, and adaptive routing has none that are fixed. What is certain is which
// switches a run's hosts hang on, and which blocks of switches its traffic must leave.
#include "core/features/fabric/slow_runs.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/present/names.h"
#include "core/stats/fisher.h"

#include <fmt/format.h>

namespace faultline::fabric {
namespace {

using RunList = std::vector<const nccl::JudgedRun*>;

/// The runs that leave a block by its trunks or, with `isInside`, that have a host on it at all.
struct Suspect {
    std::uint32_t block = 0;
    bool isInside = false;

    auto operator<=>(const Suspect&) const = default;
};

struct Shares {
    RunList failing;
    std::size_t passing = 0;
    /// The block's hosts in the failing runs.
    std::set<NodeId> hosts;
};

std::vector<Evidence> evidenceOfRuns(const RunList& runs) {
    return mapped(firstOf(runs, 4), [](const nccl::JudgedRun* run) { return run->evidence; });
}

class RunJoiner {
public:
    RunJoiner(Diagnosis& diagnosis, const nccl::Diagnosis& runs)
        : out_(&diagnosis), fabric_(&diagnosis.fabric()), runs_(&runs) {}

    /// A host with a bad cable explains its own failing runs.
    void joinHostCables() {
        for (const auto at : out_->judgement.badCables()) {
            const auto node = fabric_->nodeOf(fabric_->cables[at]);
            if (node == noNode) {
                continue;
            }
            auto own = mapped(runs_->runsOfNode[indexOf(node)],
                              [&](std::size_t run) { return &runs_->judgement.runs[run]; });
            std::erase_if(own, [](const auto* run) { return !run->counts || run->nodes.size() < 2; });
            const auto failing = filtered(own, &nccl::JudgedRun::fails);
            if (!failing.empty() && failing.size() * 2 >= own.size()) {
                const auto text =
                    fmt::format("{} of the {} of ", failing.size(), counted(own.size(), "NCCL run")) +
                    Phrase(fabric_->snapshot->host(node)) + " with other hosts failed";
                addReason(out_->judgement.ofCables, at,
                          {Problem::slowRuns, out_->judgement.actionOfCable(at), text + ".",
                           evidenceOfRuns(failing)});
                out_->shared.push_back({Tone::warning, text + ", and they share its bad cable " +
                                                           nameOf(*fabric_, fabric_->cables[at]) + "."});
                ownFault_.insert(node);
            }
        }
    }

    /// A host that NCCL convicts has a fault of its own, unless most hosts of its leaves are convicted too.
    void setBadHostsAside() {
        std::map<std::optional<std::uint32_t>, std::vector<NodeId>> byBlock;
        std::ranges::for_each(runs_->blame.bad, [&](const auto& bad) {
            byBlock[fabric_->blockOfNode[indexOf(bad.node)]].push_back(bad.node);
        });
        for (const auto& [block, bad] : byBlock) {
            const auto tested =
                block ? countIf(fabric_->blocks[*block].hosts,
                                [&](NodeId node) { return !runs_->runsOfNode[indexOf(node)].empty(); })
                      : 0;
            if (!block || bad.size() < 2 || bad.size() * 4 < tested * 3) {
                ownFault_.insert(bad.begin(), bad.end());
            }
        }
    }

    /// Names what explains the most of the runs that are left. False if nothing does.
    bool explainSome() {
        constexpr double level = 0.05;
        std::size_t failing = 0;
        std::size_t all = 0;
        const auto shares = sharesOfSuspects(failing, all);
        const auto chanceOf = [&](const Shares& own) {
            return stats::fisherExact(own.failing.size(), own.failing.size() + own.passing, failing, all);
        };
        std::vector<std::pair<std::pair<double, bool>, Suspect>> ranked;
        for (const auto& [suspect, own] : shares) {
            const bool hasBadPart = !badPartsOf(suspect).empty();
            const auto chance = own.failing.empty() ? 1 : chanceOf(own);
            const bool isSignificant =
                own.hosts.size() > 1 && chance * static_cast<double>(shares.size()) < level;
            // A part that is known to be bad needs no more than to lie on the way of every failing run.
            if (!own.failing.empty() && (isSignificant || (hasBadPart && own.failing.size() == failing))) {
                ranked.push_back({{chance, !hasBadPart}, suspect});
            }
        }
        std::ranges::sort(ranked);
        for (const auto& [rank, suspect] : ranked) {
            // Between two blocks, leaving one is entering the other. Leaving a block goes before being on it.
            if (const auto& best = ranked[0]; rank == best.first &&
                                              suspect.isInside == best.second.isInside &&
                                              shares.at(suspect).failing == shares.at(best.second).failing) {
                blame(suspect, shares.at(suspect), failing);
            }
        }
        return !ranked.empty();
    }

private:
    std::map<Suspect, Shares> sharesOfSuspects(std::size_t& failing, std::size_t& all) const {
        std::map<Suspect, Shares> shares;
        for (const auto& run : runs_->judgement.runs) {
            if (!run.counts || run.nodes.size() < 2 || done_.contains(run.id) ||
                (run.fails() && run.status != nccl::Status::slow) ||
                std::ranges::any_of(run.nodes, [&](NodeId node) {
                    return ownFault_.contains(node) || !fabric_->blockOfNode[indexOf(node)];
                })) {
                continue;
            }
            ++all;
            failing += run.fails() ? 1 : 0;
            for (const auto& [block, hosts] : fabric_->hostsByBlock(run.nodes)) {
                if (hosts.size() < run.nodes.size()) {
                    addRun(shares[{block, false}], run, hosts);
                }
                if (fabric_->blocks[block].tier == 1) {
                    addRun(shares[{block, true}], run, hosts);
                }
            }
        }
        // Without a failing run that stays on a leaf, nothing speaks against the leaf itself.
        std::erase_if(shares, [&](const auto& entry) {
            const auto leaving = shares.find({entry.first.block, false});
            return entry.first.isInside && leaving != shares.end() &&
                   leaving->second.failing == entry.second.failing && badPartsOf(entry.first).empty();
        });
        return shares;
    }

    static void addRun(Shares& shares, const nccl::JudgedRun& run, std::span<const NodeId> hosts) {
        if (run.fails()) {
            shares.failing.push_back(&run);
            shares.hosts.insert(hosts.begin(), hosts.end());
        } else {
            ++shares.passing;
        }
    }

    /// Its bad switches or, for runs that leave it, its bad trunks upward.
    std::vector<std::uint32_t> badPartsOf(Suspect suspect) const {
        const auto& judgement = out_->judgement;
        const auto& switches = fabric_->blocks[suspect.block].switches;
        if (suspect.isInside) {
            return filtered(switches, [&](DeviceAt at) { return needsWork(judgement.actionOfSwitch(at)); });
        }
        return filtered(badTrunks_, [&](CableAt at) {
            const auto& cable = fabric_->cables[at];
            const auto& upper = fabric_->devices[cable.upper->device];
            return fabric_->lowerOf(cable).block == suspect.block ||
                   (upper.block == suspect.block && upper.tier == fabric_->lowerOf(cable).tier);
        });
    }

    void blame(Suspect suspect, const Shares& shares, std::size_t failing) {
        constexpr std::size_t mostSwitches = 16;
        const auto& switches = fabric_->blocks[suspect.block].switches;
        const auto names = listed(
            mapped<Phrase>(firstOf(switches, 3), [&](DeviceAt at) { return fabric_->devices[at].name; }), 3,
            switches.size());
        const auto text =
            fmt::format("{} of {} {} ", shares.failing.size(), counted(failing, "slow NCCL run"),
                        suspect.isInside ? "have a host on" : "cross the trunks of") +
            names + fmt::format(", against {} that passed", shares.passing);
        const auto parts = badPartsOf(suspect);
        auto& judgement = out_->judgement;
        const auto add = [&](Reasons& reasons, std::uint32_t at, NodeAction action) {
            addReason(reasons, at, {Problem::slowRuns, action, text + ".", evidenceOfRuns(shares.failing)});
        };
        if (!suspect.isInside && !parts.empty()) {
            std::ranges::for_each(
                parts, [&](CableAt at) { add(judgement.ofCables, at, judgement.actionOfCable(at)); });
            const auto cables =
                mapped(parts, [&](CableAt at) { return nameOf(*fabric_, fabric_->cables[at]); });
            out_->shared.push_back({Tone::bad, text + ". They share the bad cable " + listed(cables) + "."});
        } else {
            const auto& named = parts.empty() ? switches : parts;
            for (const auto at : named.size() <= mostSwitches ? named : std::span<const DeviceAt>()) {
                add(judgement.ofSwitches, at, named.size() == 1 ? NodeAction::retest : NodeAction::monitor);
            }
            out_->shared.push_back({Tone::warning, text + "."});
        }
        for (const auto* run : shares.failing) {
            done_.insert(run->id);
            // Hosts that are slow even with their neighbours keep their verdicts until the switch is mended.
            if (!suspect.isInside) {
                out_->explained.insert(run->id);
            }
        }
    }

    Diagnosis* out_;
    const Fabric* fabric_;
    const nccl::Diagnosis* runs_;
    std::vector<CableAt> badTrunks_ = filtered(
        out_->judgement.badCables(), [this](CableAt at) { return fabric_->isTrunk(fabric_->cables[at]); });
    std::set<NodeId> ownFault_;
    std::set<RunId> done_;
};

} // namespace

Diagnosis joinRuns(const JudgementPtr& judgement, const nccl::DiagnosisPtr& runs) {
    constexpr int mostCauses = 8;
    Diagnosis diagnosis{*judgement};
    if (runs) {
        RunJoiner joiner(diagnosis, *runs);
        joiner.joinHostCables();
        joiner.setBadHostsAside();
        for (int causes = 0; causes < mostCauses && joiner.explainSome(); ++causes) {
        }
    }
    return diagnosis;
}

} // namespace faultline::fabric
