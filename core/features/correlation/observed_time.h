#pragma once

#include "core/features/correlation/sample.h"
#include "core/stats/random.h"

namespace faultline::correlation {

/// When chance may put each failure: evenly over the time for which its own node was watched.
class ObservedTime {
public:
    ObservedTime(const failures::Reliability& reliability, const Sample& sample);

    /// The mean number of pairs on different nodes within the window. Absent if no time was observed.
    std::optional<double> expectedPairs(Duration window) const;
    /// The chance that two failures of one node lie within the window.
    double closenessOnOneNode(Duration window) const;
    /// Failures a second, around a typical failure.
    double rate() const { return rate_; }

    /// Gives the sample's failures new times, in order.
    void redraw(Sample& sample, stats::Random& random) const;

private:
    /// The failures of the nodes that were watched at about the same times.
    struct Cohort {
        failures::Periods periods;
        std::vector<std::uint32_t> seats;
        /// The sum over its nodes of the square of their failures.
        double squares = 0;
    };

    void addUpCohorts();

    bool anyTime_ = false;
    std::vector<Cohort> cohorts_;
    /// The failures of nodes that were watched only for a moment, with their seats. They cannot move.
    std::vector<std::pair<std::int64_t, std::uint32_t>> fixed_;
    /// Stretches in order, and the failures a second that chance puts in each.
    failures::Periods stretches_;
    std::vector<double> rates_;
    double rate_ = 0;
};

/// The chance that two moments, drawn evenly from the periods, lie within `window` of each other.
std::optional<double> chanceOfCloseness(std::span<const Period> periods, Duration window);

} // namespace faultline::correlation
