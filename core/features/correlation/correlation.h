#pragma once

#include "core/base/progress.h"
#include "core/features/failures/reliability.h"

#include <array>

// Whether failures come together in time, in the machine and in jobs. correlate() is quick enough to follow a
// slider; the p-values take permutations, and come from judge().
namespace faultline::correlation {

using failures::JobAt;
using failures::OutageAt;

/// With fewer failures than this, counts are given and chance is not judged.
inline constexpr std::size_t leastToJudge = 5;

/// Pairs of failures on different nodes that start within the window.
struct PairCount {
    std::uint64_t observed = 0;
    /// The exact mean of what the permutations draw. Absent if no time was observed, or the times are too
    /// coarse.
    std::optional<double> expected;
};

/// A component with more failures than its share of node-time.
struct Hotspot {
    /// A group or, where one node is all that makes its groups hot, that node.
    Ref subject;
    /// An incident counts once.
    std::size_t failures = 0;
    double expected = 0;
    double q = 1;
};

/// Failures close in time that share something. A failure belongs to one at most.
struct Incident {
    enum class Kind : std::uint8_t {
        /// A whole rack, chassis or other group at once.
        wholeGroup,
        cascade,
        fileSystem,
        job,
        /// Some nodes of a group.
        place,
        /// Too many at once for chance, with no group or job in common.
        burst
    };

    Kind kind = Kind::burst;
    /// By start.
    std::vector<OutageAt> outages;
    /// Sorted, without repeats.
    std::vector<NodeId> nodes;
    /// From the first start to the last. A cascade starts with its server, even if that is not selected.
    Period period;
    /// The groups that hold all its nodes, the smallest last.
    std::vector<GroupId> groups;
    /// The job that all its nodes ran.
    std::optional<JobAt> job;
};

/// What the plots draw.
struct Patterns {
    /// The times from one failure to the next. Under chance they are exponential.
    struct GapBin {
        /// From the bin before, which the first lacks, up to and with this.
        Duration upTo{};
        std::size_t observed = 0;
        double expected = 0;
    };
    /// Pairs of failures that share one thing, for each of `pairGaps`.
    struct PairRow {
        /// "same node", "same chassis" or "any two nodes". A pair of one chassis is also a pair of its rack.
        std::string label;
        std::vector<PairCount> byGap;
    };

    std::vector<GapBin> betweenFailures;
    /// Each bin's upper edge.
    std::vector<Duration> pairGaps;
    /// The nearest first.
    std::vector<PairRow> pairs;
    /// From Monday, and from midnight UTC.
    std::array<std::array<std::size_t, 24>, 7> byWeekdayAndHour{};
};

struct Correlation {
    failures::ReliabilityPtr reliability;
    Duration window{};

    PairCount temporal;
    /// For each level of the topology, the pairs that also share a group there.
    std::vector<PairCount> spatial;
    /// The pairs that also ran one job within the window. Absent with no jobs.
    std::optional<std::uint64_t> logical;
    /// The least q first.
    std::vector<Hotspot> hotspots;
    /// By start.
    std::vector<Incident> incidents;
    Patterns patterns;

    const Snapshot& snapshot() const { return reliability->snapshot(); }
    const failures::Outages& outages() const { return *reliability->outages; }
    std::size_t failureCount() const { return reliability->failures.size(); }
    /// Failures with one date and no time would all look simultaneous.
    bool timesAreTooCoarse() const { return reliability->grain > window; }
};
using CorrelationPtr = std::shared_ptr<const Correlation>;

/// A user, or a job over its attempts, under whom nodes failed more often than their node-time explains.
struct Suspect {
    enum class Kind : std::uint8_t { user, job };

    Kind kind = Kind::user;
    std::string name;
    /// An incident counts once.
    std::size_t failures = 0;
    double expected = 0;
    double q = 1;
};

/// How often chance gives as many pairs. A p is absent where there is too little to judge by.
struct Significance {
    /// What these are the p-values of.
    CorrelationPtr correlation;
    std::size_t permutations = 0;
    std::optional<double> temporal;
    /// For each level.
    std::vector<std::optional<double>> spatial;
    std::optional<double> logical;
    std::optional<double> logicalExpected;
    std::vector<Suspect> suspects;
};
using SignificancePtr = std::shared_ptr<const Significance>;

Correlation correlate(failures::ReliabilityPtr reliability, const Settings& settings);

/// Uses every core. The result does not depend on how many there are.
Significance judge(CorrelationPtr correlation, const Settings& settings, Progress& progress);

} // namespace faultline::correlation
