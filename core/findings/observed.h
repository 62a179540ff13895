#pragma once

#include "core/findings/cards.h"
#include "core/findings/signs.h"

// What a feature is given, and what it gives, when the verdicts ask it for its observations.
namespace faultline::findings {

/// Something to know of the cluster, with the view that shows it.
struct Finding {
    Remark remark;
    Term page;
    Ref focus = {};
    std::string test = {};
    /// Absent for all the evidence that is judged.
    std::optional<Scope> scope = {};
    Proof proof = {};
    /// All the nodes that it is about, of which its text may name only some. If a feature gives none, they
    /// are those of the focus or of the scope.
    std::vector<std::string> nodes = {};
};

/// What all observers share. It is of every node, and no threshold of a benchmark changes it.
class Context {
public:
    Context(SignsPtr signs, Scope judged, Settings chosen);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context() = default;

    const Signs& signs() const { return *signs_; }
    const Snapshot& snapshot() const { return signs_->snapshot(); }
    const catalog::Faults& faults() const { return *signs_->faults; }
    /// Whether so many of the like nodes that ran a check failed it alike that the cause is not their own.
    bool isCommonCause(std::size_t failing, std::size_t tested) const;

    /// The times of the evidence that counts. They are set only where the user asked for part of it.
    Scope period;
    ScopeFilter times;
    /// Those that start with "verdicts.".
    Settings settings;
    GpuSlots gpus;
    Cards gpuCards;
    /// By NodeId.
    std::vector<std::size_t> expectedGpus;

private:
    SignsPtr signs_;
};
using ContextPtr = std::shared_ptr<const Context>;

/// What one feature's evidence says. It decides nothing: the ledger does that.
struct Observed {
    std::vector<Observation> observations;
    /// Of all features' findings, only a dozen of each urgency are listed.
    std::vector<Finding> findings;
    /// Always listed: after the warnings, and at the very end.
    std::vector<Finding> summaries;
    std::vector<Finding> caveats;

    /// Whether this evidence is enough to call a node healthy that has no open fault. May be empty.
    std::function<bool(NodeId)> showsHealth;
    /// What a node has done, to follow "It": "passed 3 NCCL runs". Both it and its text may be empty.
    std::function<std::string(NodeId)> record;
    /// A node with such a record has had a test.
    bool recordIsTest = false;

    /// Keeps alive what the observations and functions point into, where no cache does.
    std::vector<std::shared_ptr<const void>> inputs;
};
using ObservedPtr = std::shared_ptr<const Observed>;

/// What the observers of tests share. Passes are many, so they give one only where it could close a fault.
struct TestQuery {
    /// By NodeId: it has a fault or an overrule from other evidence, which a pass may end.
    std::vector<bool> awaitsPass;
    /// The ledger also holds the faults of an earlier case, which any test may have found.
    bool carriesFaults = false;
    /// Hosts that no source names, such as those of a bisection. They are numbered after the snapshot's
    /// nodes.
    std::vector<std::string> unknownHosts = {};
};

/// For an Account that is made of a whole sentence.
Phrase withoutFullStop(const Phrase& sentence);

} // namespace faultline::findings
