#pragma once

#include "core/features/nccl/blame.h"

namespace faultline::nccl {

/// The runs of one collective with one number of GPUs a node, which the page shows together.
struct Family {
    std::string collective;
    std::size_t gpusPerNode = 0;
    /// Indexes into Judgement::runs.
    std::vector<std::size_t> runs;
    std::size_t failing = 0;

    std::string title() const;
};

/// Something that the failing runs of a family share more often than its passing ones.
struct Trait {
    std::string family;
    Phrase what;
    std::size_t failingWith = 0;
    std::size_t failing = 0;
    std::size_t passingWith = 0;
    std::size_t passing = 0;
    /// The p of Fisher's exact test, multiplied by the number of traits tried.
    double p = 1;
};

struct Diagnosis {
    Judgement judgement;
    Blame blame;
    /// Those with the most failing runs first.
    std::vector<Family> families;
    /// Sorted by p, the most significant first.
    std::vector<Trait> traits;
    /// What the pattern of speeds suggests.
    std::vector<Remark> patterns;
    /// By NodeId: indexes into Judgement::runs, the failing runs first.
    std::vector<std::vector<std::size_t>> runsOfNode;
    /// By NodeId.
    std::vector<bool> inScope;

    const Snapshot& snapshot() const { return *judgement.snapshot; }
    /// Whether any of the run's nodes is in scope.
    bool shows(const JudgedRun& run) const;
    bool shows(NodeId node) const { return inScope[indexOf(node)]; }
    /// Bad, unresolved or at the end of a bad link; absent for any other node.
    std::optional<Term> standingOf(NodeId node) const;
};
using DiagnosisPtr = std::shared_ptr<const Diagnosis>;

/// Assigns blame from all the runs in the scope's time range, then keeps what concerns the scope's nodes.
Diagnosis diagnose(std::shared_ptr<const Snapshot> snapshot, const Scope& scope, const Settings& settings);

std::vector<Trait> sharedTraits(const Diagnosis& diagnosis);
std::vector<Remark> patternsIn(const Diagnosis& diagnosis);

/// The rack that the focus is, or lies in. Without one, that of the slowest failing run of many nodes.
std::optional<GroupId> rackToBisect(const Diagnosis& diagnosis, Ref focus);
/// "A", "B" and so on.
std::string islandName(std::size_t island);

} // namespace faultline::nccl
