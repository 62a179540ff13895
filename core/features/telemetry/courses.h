#pragma once

#include "core/base/progress.h"
#include "core/features/telemetry/frame.h"

#include <cmath>

namespace faultline::telemetry {

/// The mean course of a sensor's metric around failures, beside that of healthy peers at the same moments.
struct Course {
    /// The failing members' values minus their peers'.
    struct Difference {
        std::size_t failures = 0;
        double mean = 0;
        /// Half the width of the mean's 95% confidence interval; absent for one failure.
        std::optional<double> margin;

        bool isClear() const { return margin && std::abs(mean) > *margin; }
    };
    struct Step {
        /// The time from the bin in which the failure starts.
        Duration offset{};
        double peers = 0;
        Difference difference;

        double failing() const { return peers + difference.mean; }
    };

    FramePtr frame;
    std::size_t signal = 0;
    Duration step{};
    /// The steps at which both failing members and peers have values, in order.
    std::vector<Step> steps;
    /// The mean difference over `lead`, which is the last third of the window before the failure.
    Difference before;
    Duration lead{};
};
using CoursesPtr = std::shared_ptr<const std::vector<Course>>;

/// A course for each metric, from the first of `frames` that has it for several members. A metric with no
/// values around any failure is left out.
std::vector<Course> followFailures(std::span<const FramePtr> frames, const Settings& settings,
                                   const Progress& progress);

} // namespace faultline::telemetry
