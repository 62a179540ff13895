#pragma once

#include "core/base/index_set.h"
#include "core/base/period.h"
#include "core/cluster/snapshot.h"

namespace faultline::blackholes {

/// A finished job, taken as a test of its nodes that it survived or died in. Jobs that are still running,
/// were lost with their node or were cancelled at once are not attempts.
struct Attempt {
    enum class End : std::uint8_t { lived, diedLate, diedQuickly };
    static constexpr std::uint32_t noArray = UINT32_MAX;
    static constexpr std::uint32_t noBatch = 0;

    const Job* job = nullptr;
    Period period;
    /// Users, queues and job arrays are each numbered from 0.
    std::uint32_t user = 0;
    std::uint32_t queue = 0;
    std::uint32_t array = noArray;
    /// Jobs that name no user have the same batch if they were submitted together.
    std::uint32_t batch = noBatch;
    /// How many of this user's jobs had just died in a row when it started.
    std::uint32_t streak = 0;
    /// The tasks of a job array have a total weight of 1.
    float weight = 1;
    End end = End::lived;

    bool died() const { return end != End::lived; }
    bool namesUser() const { return !job->user.empty(); }
};

/// An index into Attempts::all.
using AttemptAt = std::uint32_t;

/// Sums of attempts' weights: of all, of those that died, and of those that died quickly.
struct DeathCounts {
    double all = 0;
    double died = 0;
    double quickly = 0;

    void add(const Attempt& attempt, double sign = 1);
    double of(Attempt::End least) const { return least == Attempt::End::diedQuickly ? quickly : died; }
};

struct Attempts {
    std::shared_ptr<const Snapshot> snapshot;
    /// By start.
    std::vector<Attempt> all;
    std::vector<std::string_view> users;
    /// Some attempt names its user. Without users, one user's mistakes cannot be told from a node's fault.
    bool knowsUsers = false;

    DeathCounts overall;
    std::vector<DeathCounts> ofUser;
    std::vector<DeathCounts> ofQueue;
    std::vector<DeathCounts> ofArray;

    /// Indexed by NodeId.
    std::vector<IndexSet> byNode;
    /// An attempt counts once for each of its nodes.
    std::size_t allocations = 0;

    /// The attempts that ran on a node, by start.
    const IndexSet& on(NodeId node) const { return byNode[indexOf(node)]; }
    /// The first of them to start after `time`, or null.
    const Attempt* nextOn(NodeId node, Time time) const;
};

using AttemptsPtr = std::shared_ptr<const Attempts>;

Attempts attemptsOf(std::shared_ptr<const Snapshot> snapshot, const Settings& settings);

/// The probability that a job dies after `deaths` of its user's in a row, by Laplace's rule of succession.
inline double chanceAfterDeaths(std::size_t deaths) {
    return static_cast<double>(deaths) / static_cast<double>(deaths + 1);
}

/// Estimates the probability that a job would have died on any other node, from the jobs of its user, queue
/// and array elsewhere. Call selectNode() before asking about a node's jobs. It is not thread-safe.
class DeathModel {
public:
    explicit DeathModel(const Attempts& attempts);

    void selectNode(NodeId node);
    /// The probability of any death or, if `least` is diedQuickly, of a quick one.
    double chance(const Attempt& attempt, Attempt::End least) const;
    /// As chance(), but from the user and the queue alone, ignoring streaks and arrays.
    double usualChance(const Attempt& attempt, Attempt::End least) const;

private:
    void restoreCounts(NodeId node);

    const Attempts* attempts_;
    std::optional<NodeId> selected_;
    /// These counts leave out the selected node's attempts.
    DeathCounts overall_;
    std::vector<DeathCounts> ofUser_;
    std::vector<DeathCounts> ofQueue_;
    std::vector<DeathCounts> ofArray_;
};

} // namespace faultline::blackholes
