#pragma once

#include "core/cluster/scope.h"
#include "core/features/blackholes/illness.h"
#include "core/features/blackholes/trials.h"

namespace faultline::blackholes {

/// A node that killed the jobs that were sent to it.
struct Hole {
    NodeId node{};
    /// From the start of the first job that it killed to the end of the last. It may have been well in
    /// between.
    std::vector<Period> stretches;
    std::vector<TrialAt> lost;
    std::size_t survivors = 0;
    double expected = 0;
    std::size_t users = 0;
    /// Its own time in the stretches, and that of the other nodes in the jobs that it killed.
    double nodeHours = 0;
    /// The most chance that any healthy node of the case would look so bad.
    double p = 1;
    /// No job has lived on it since.
    bool ongoing = false;
    Diagnosis diagnosis;

    Period period() const { return {stretches.front().start, stretches.back().end}; }
    bool isIntermittent() const { return survivors * 10 > lost.size(); }
};

/// Deaths that look like a black hole's, and convict no node.
struct Doubt {
    enum class Kind : std::uint8_t {
        /// The nodes ran the same jobs, so the records cannot tell which one kills them.
        tied,
        /// The jobs were one user's.
        oneUser,
        /// The jobs name no user, and may have been one user's.
        maybeOneUser
    };
    Kind kind = Kind::tied;
    std::vector<NodeId> nodes;
    Period period;
    std::vector<TrialAt> lost;
    std::uint32_t user = 0;
    /// For maybeOneUser: the jobs that ran on the node all through the period, and completed.
    std::size_t ranThrough = 0;
};

/// How one node's jobs fared over the whole case.
struct NodeRecord {
    std::size_t jobs = 0;
    std::size_t died = 0;
    /// Had the same users run the same number elsewhere.
    double expected = 0;
};

struct Holes {
    TrialsPtr trials;
    /// The most jobs lost first.
    std::vector<Hole> all;
    std::vector<Doubt> doubts;
    /// By NodeId.
    std::vector<NodeRecord> records;
    /// For each trial, the black hole that it is charged to, or noNode.
    std::vector<NodeId> culprits;

    const Snapshot& snapshot() const { return *trials->snapshot; }
    const Hole* on(NodeId node) const;
    std::vector<const Hole*> within(const Scope& scope) const;
};

using HolesPtr = std::shared_ptr<const Holes>;

/// The jobs convict. The signs name the illness, and decide what the jobs leave open: which of some nodes
/// killed them, and whether jobs that name no user were one user's.
Holes detect(TrialsPtr trials, const health::Signs& signs, const Settings& settings);

} // namespace faultline::blackholes
