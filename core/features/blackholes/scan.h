#pragma once

#include "core/features/blackholes/attempts.h"

namespace faultline::blackholes {

/// Consecutive attempts of one node in which jobs died more often than expected.
struct Stretch {
    NodeId node{};
    /// The log likelihood ratio of its attempts: on a black hole against on a healthy node.
    double score = 0;
    /// Which deaths count: all of them, or only the quick ones.
    Attempt::End least = Attempt::End::diedQuickly;
    /// The deaths that are not already attributed to another stretch, by start.
    std::vector<AttemptAt> deaths;
    std::size_t survivors = 0;
    /// How many of its attempts would have died on any node.
    double expected = 0;
    /// Each user's part of the score, the greatest first.
    std::vector<std::pair<double, std::uint32_t>> scoreOfUser;
    /// The score if jobs that name no user are taken as one user's retries wherever possible, and with
    /// `ranThrough` counted in the node's favour. If every job names its user, it equals `score`.
    double cautiousScore = 0;
    /// The jobs that started before its first death and completed after its last. They are counted only if
    /// some death names no user.
    std::size_t ranThrough = 0;
};

/// The number of hypotheses (kill rate, kind of death) tested on each node. The threshold corrects for it.
inline constexpr std::size_t hypothesisCount = 6;

/// Finds a node's worst stretch by Page's cumulative sum of log likelihood ratios.
class Scanner {
public:
    explicit Scanner(const Attempts& attempts);

    /// An upper bound on the score of worst(), and far quicker to compute.
    double bound(NodeId node);
    Stretch worst(NodeId node, std::optional<Period> within = std::nullopt);

    /// Marks a death as explained, so that later scans skip it.
    void explain(AttemptAt death) { explained_[death] = true; }

private:
    struct Step {
        AttemptAt at = 0;
        /// The probability of this death on a healthy node. 0 if the job survived, or its death does not
        /// count.
        double chance = 0;
    };
    struct Run {
        double score = 0;
        std::size_t first = 0;
        std::size_t last = 0;
        double kills = 0;
    };

    std::vector<Step> stepsOf(NodeId node, Attempt::End least, bool lookAround,
                              std::optional<Period> within) const;
    double deathsAround(AttemptAt at, NodeId node, Attempt::End least) const;
    static Run bestRun(std::span<const Step> steps);
    Stretch describe(NodeId node, Attempt::End least, std::span<const Step> steps, const Run& run) const;
    void allowForUnnamedUsers(Stretch& stretch, std::span<const Step> steps) const;

    const Attempts* attempts_;
    DeathModel model_;
    std::vector<bool> explained_;
};

} // namespace faultline::blackholes
