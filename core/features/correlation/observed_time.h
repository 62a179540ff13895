#pragma once

#include "core/features/correlation/sample.h"
#include "core/stats/random.h"

namespace faultline::correlation {

/// The null model for times: each failure falls uniformly within the time that its own node was watched.
class ObservedTime {
public:
    ObservedTime(const failures::Reliability& reliability, const Sample& sample);

    /// The expected number of close pairs on different nodes. Absent if no time was watched.
    std::optional<double> expectedPairs(Duration window) const;
    /// The chance that two failures of one node lie within the window.
    double closenessOnOneNode(Duration window) const;
    /// The failures per second in the time around a typical failure.
    double rate() const { return rate_; }

    /// Gives the sample's failures new random times, sorted.
    void redraw(Sample& sample, stats::Random& random) const;

private:
    /// The failures of the nodes that were watched at about the same times.
    struct Cohort {
        failures::Periods periods;
        std::vector<std::uint32_t> nodeIndexes;
        /// The sum over its nodes of the square of their failures.
        double squares = 0;
    };

    void addUpCohorts();

    bool anyTime_ = false;
    std::vector<Cohort> cohorts_;
    /// The time and node index of each failure whose node has no watched time. These are not redrawn.
    std::vector<std::pair<std::int64_t, std::uint32_t>> fixed_;
    /// Disjoint periods in order, and the expected failures per second in each.
    failures::Periods stretches_;
    std::vector<double> rates_;
    double rate_ = 0;
};

/// The chance that two moments, drawn evenly from the periods, lie within `window` of each other.
std::optional<double> chanceOfCloseness(std::span<const Period> periods, Duration window);

} // namespace faultline::correlation
