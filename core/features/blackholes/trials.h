#pragma once

#include "core/base/period.h"
#include "core/cluster/snapshot.h"

#include <span>

namespace faultline::blackholes {

/// A job as a test of its nodes: it lived, or it died. Only jobs that say either are trials, so not those
/// that are still running, were lost with their node, or were cancelled at once.
struct Trial {
    enum class End : std::uint8_t { lived, diedLate, diedQuickly };
    static constexpr std::uint32_t noArray = UINT32_MAX;
    static constexpr std::uint32_t noBatch = 0;

    const Job* job = nullptr;
    Period period;
    /// Numbered from 0.
    std::uint32_t user = 0;
    std::uint32_t queue = 0;
    std::uint32_t array = noArray;
    /// Jobs that name no user share it if they were submitted together.
    std::uint32_t batch = noBatch;
    /// How many of this user's jobs had just died in a row when it started.
    std::uint32_t streak = 0;
    /// The tasks of an array weigh 1 together.
    float weight = 1;
    End end = End::lived;

    bool died() const { return end != End::lived; }
    bool namesUser() const { return !job->user.empty(); }
};

/// A place in Trials::all.
using TrialAt = std::uint32_t;

/// Weights of trials: of all, of those that died, and of those that died quickly.
struct Deaths {
    double all = 0;
    double died = 0;
    double quickly = 0;

    void add(const Trial& trial, double sign = 1);
    double of(Trial::End least) const { return least == Trial::End::diedQuickly ? quickly : died; }
};

struct Trials {
    std::shared_ptr<const Snapshot> snapshot;
    /// By start.
    std::vector<Trial> all;
    std::vector<std::string_view> users;
    /// Some finished job has a user. Without, one user's mistakes cannot be told from a node's.
    bool knowsUsers = false;

    Deaths overall;
    std::vector<Deaths> ofUser;
    std::vector<Deaths> ofQueue;
    std::vector<Deaths> ofArray;

    std::vector<std::size_t> firsts;
    std::vector<TrialAt> byNode;
    /// By start.
    std::span<const TrialAt> on(NodeId node) const {
        return std::span(byNode).subspan(firsts[indexOf(node)],
                                         firsts[indexOf(node) + 1] - firsts[indexOf(node)]);
    }
};

using TrialsPtr = std::shared_ptr<const Trials>;

Trials trialsOf(std::shared_ptr<const Snapshot> snapshot, const Settings& settings);

/// The chance that a job dies after so many of its user's have died in a row, by Laplace's rule of
/// succession.
inline double chanceAfterDeaths(std::size_t deaths) {
    return static_cast<double>(deaths) / static_cast<double>(deaths + 1);
}

/// The chance that a job would have died on any other node: from its user's, its queue's and its array's jobs
/// elsewhere. It is made for one node after another, and for one thread.
class Expectation {
public:
    explicit Expectation(const Trials& trials);

    void turnTo(NodeId node);
    /// That it dies at least so: late or quickly, or quickly.
    double chance(const Trial& trial, Trial::End least) const;
    /// From the user and the queue alone.
    double usualChance(const Trial& trial, Trial::End least) const;

private:
    const Trials* trials_;
    std::span<const TrialAt> own_;
    /// Without the node's own trials.
    Deaths overall_;
    std::vector<Deaths> ofUser_;
    std::vector<Deaths> ofQueue_;
    std::vector<Deaths> ofArray_;
};

} // namespace faultline::blackholes
