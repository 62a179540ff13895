#pragma once

#include "core/features/blackholes/trials.h"

namespace faultline::blackholes {

/// A run of one node's trials in which jobs died more often than they should.
struct Stretch {
    NodeId node{};
    /// The logarithm of how much likelier its trials are on a node that kills than on a healthy one.
    double score = 0;
    /// The deaths that count: all, or the quick ones.
    Trial::End least = Trial::End::diedQuickly;
    /// Those that nothing else has been charged with, by start.
    std::vector<TrialAt> deaths;
    std::size_t survivors = 0;
    /// How many of its trials would have died on any node.
    double expected = 0;
    /// Each user's part of the score, the greatest first.
    std::vector<std::pair<double, std::uint32_t>> scoreOfUser;
    /// The score if the deaths that name no user are one user's tries wherever they may be, and less what the
    /// jobs that ran through say for the node. With every user named, it is `score`.
    double cautiousScore = 0;
    /// The jobs that started before its first death and completed after its last. They are counted only if
    /// some death names no user.
    std::size_t ranThrough = 0;
};

/// The ways of killing that are tried on each node. The threshold allows for them.
inline constexpr std::size_t waysTried = 6;

/// Finds a node's worst stretch by Page's cumulative sum of log likelihood ratios.
class Scanner {
public:
    explicit Scanner(const Trials& trials);

    /// It is never below the score of worst(), and far quicker to get.
    double bound(NodeId node);
    Stretch worst(NodeId node, std::optional<Period> within = std::nullopt);

    /// Later scans pass over it.
    void explain(TrialAt death) { explained_[death] = true; }

private:
    struct Step {
        TrialAt at = 0;
        /// 0 for a job that did not die in the way that counts.
        double chance = 0;
    };
    struct Run {
        double score = 0;
        std::size_t first = 0;
        std::size_t last = 0;
        double kills = 0;
    };

    std::vector<Step> stepsOf(NodeId node, Trial::End least, bool lookAround,
                              std::optional<Period> within) const;
    double deathsAround(TrialAt at, NodeId node, Trial::End least) const;
    static Run bestRun(std::span<const Step> steps);
    Stretch describe(NodeId node, Trial::End least, std::span<const Step> steps, const Run& run) const;
    void allowForUnnamedUsers(Stretch& stretch, std::span<const Step> steps) const;

    const Trials* trials_;
    Expectation expectation_;
    std::vector<bool> explained_;
};

} // namespace faultline::blackholes
