#pragma once

#include "core/base/progress.h"
#include "core/features/failures/reliability.h"

#include <array>

// Tests whether failures cluster in time, in the topology and in jobs. correlate() counts, and is quick
// enough to follow a slider. judge() gives the p-values, by permutation.
namespace faultline::correlation {

using failures::JobAt;
using failures::OutageAt;

/// With fewer failures than this, counts are given but no significance test is run.
inline constexpr std::size_t leastToJudge = 5;

/// Pairs of failures on different nodes that start within the window.
struct PairCount {
    std::uint64_t observed = 0;
    /// The exact mean over the permutations. Absent if no time was watched, or the times are too coarse.
    std::optional<double> expected;
};

/// A group or node with significantly more failures than its share of node-time explains.
struct Hotspot {
    /// A group or, if one node alone accounts for the excess of its groups, that node.
    Ref subject;
    /// All the failures of one incident count as one.
    std::size_t failures = 0;
    double expected = 0;
    double q = 1;
};

/// Failures close in time that share something. A failure belongs to one at most.
struct Incident {
    enum class Kind : std::uint8_t {
        /// A whole rack, chassis or other group failed at once.
        wholeGroup,
        cascade,
        fileSystem,
        job,
        /// Some nodes of one group failed.
        place,
        /// Too many at once for chance, with no group or job in common.
        burst
    };

    Kind kind = Kind::burst;
    /// By start.
    std::vector<OutageAt> outages;
    /// Sorted, without repeats.
    std::vector<NodeId> nodes;
    /// From the first start to the last. A cascade starts with its server, even if that is not in scope.
    Period period;
    /// The groups that hold all its nodes, the smallest last.
    std::vector<GroupId> groups;
    /// The job that all its nodes ran.
    std::optional<JobAt> job;
};

/// The counts that the correlation figures draw.
struct Patterns {
    /// A bin of the times from one failure to the next. For independent failures they are exponential.
    struct GapBin {
        /// The bin's upper edge, inclusive. Its lower edge is that of the bin before.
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
    /// The upper edges of the bins of PairRow::byGap.
    std::vector<Duration> pairGaps;
    /// From "same node" outwards to "any two nodes".
    std::vector<PairRow> pairs;
    /// Failure counts by weekday, from Monday, and by hour in the zone that times are shown in.
    std::array<std::array<std::size_t, 24>, 7> byWeekdayAndHour{};
};

/// From 0, the first hour of Monday, in the zone that times are shown in.
std::size_t hourOfWeek(Time moment);

struct Correlation {
    failures::ReliabilityPtr reliability;
    Duration window{};

    PairCount temporal;
    /// For each level of the topology, the pairs that also share a group there.
    std::vector<PairCount> spatial;
    /// The pairs that also ran one job within the window. Absent with no jobs.
    std::optional<std::uint64_t> logical;
    /// Sorted by q, the most significant first.
    std::vector<Hotspot> hotspots;
    /// By start.
    std::vector<Incident> incidents;
    Patterns patterns;

    const Snapshot& snapshot() const { return reliability->snapshot(); }
    const failures::Outages& outages() const { return *reliability->outages; }
    std::size_t failureCount() const { return reliability->failures.size(); }
    /// Failures that have only a date would all look simultaneous.
    bool timesAreTooCoarse() const { return reliability->grain > window; }
};
using CorrelationPtr = std::shared_ptr<const Correlation>;

/// A user, or a job over its attempts, under whom nodes failed more often than their node-time explains.
struct Suspect {
    enum class Kind : std::uint8_t { user, job };

    Kind kind = Kind::user;
    std::string name;
    /// All the failures of one incident count as one.
    std::size_t failures = 0;
    double expected = 0;
    double q = 1;
};

/// The p-values of a Correlation's pair counts. A p is absent where there is too little data for a test.
struct Significance {
    /// The counts that were tested.
    CorrelationPtr correlation;
    std::size_t permutations = 0;
    std::optional<double> temporal;
    /// For each level of the topology.
    std::vector<std::optional<double>> spatial;
    std::optional<double> logical;
    std::optional<double> logicalExpected;
    std::vector<Suspect> suspects;
};
using SignificancePtr = std::shared_ptr<const Significance>;

Correlation correlate(failures::ReliabilityPtr reliability, const Settings& settings);

/// Runs the permutation tests on every core. The result does not depend on the number of cores.
Significance judge(CorrelationPtr correlation, const Settings& settings, Progress& progress);

} // namespace faultline::correlation
