#pragma once

#include "core/cluster/scope.h"
#include "core/features/blackholes/attempts.h"
#include "core/features/blackholes/illness.h"

namespace faultline::blackholes {

/// A black hole: a node on which jobs failed far more often than elsewhere.
struct Hole {
    NodeId node{};
    /// Each runs from the start of a first killed job to the end of a last. Between them it may have worked.
    std::vector<Period> stretches;
    std::vector<AttemptAt> lost;
    std::size_t survivors = 0;
    double expected = 0;
    std::size_t users = 0;
    /// Its own time in `stretches`, plus the time of the other nodes in the jobs that it killed.
    double nodeHours = 0;
    /// An upper bound on the probability that any healthy node of the case would look this bad.
    double p = 1;
    /// No job has survived on the node since its last killed job.
    bool ongoing = false;
    Diagnosis diagnosis;

    Period period() const { return {stretches.front().start, stretches.back().end}; }
    bool isIntermittent() const { return survivors * 10 > lost.size(); }
};

/// Job failures that look like a black hole's, but for which no single node can be blamed.
struct Doubt {
    enum class Kind : std::uint8_t {
        /// The nodes ran the same jobs, so the records cannot tell which one kills them.
        tied,
        /// The failed jobs were all one user's.
        oneUser,
        /// The jobs name no user, and may have been one user's.
        maybeOneUser
    };
    Kind kind = Kind::tied;
    std::vector<NodeId> nodes;
    Period period;
    std::vector<AttemptAt> lost;
    std::uint32_t user = 0;
    /// For maybeOneUser: the jobs that ran on the node all through the period, and completed.
    std::size_t ranThrough = 0;
};

/// The job counts of one node over the whole case.
struct NodeRecord {
    std::size_t jobs = 0;
    std::size_t died = 0;
    /// The number that would have died if the same users had run these jobs elsewhere.
    double expected = 0;
};

struct Holes {
    AttemptsPtr attempts;
    /// Sorted by jobs lost, the most first.
    std::vector<Hole> all;
    std::vector<Doubt> doubts;
    /// By NodeId.
    std::vector<NodeRecord> records;
    /// For each attempt, the black hole that killed it, or noNode.
    std::vector<NodeId> culprits;

    const Snapshot& snapshot() const { return *attempts->snapshot; }
    const Hole* on(NodeId node) const;
    std::vector<const Hole*> within(const Scope& scope) const;
};

using HolesPtr = std::shared_ptr<const Holes>;

/// Finds black holes from the jobs. `signs` give each one's illness, and settle two open questions: which of
/// some nodes with the same jobs killed them, and whether jobs that name no user were one user's.
Holes detect(AttemptsPtr attempts, const health::Signs& signs, const Settings& settings);

} // namespace faultline::blackholes
