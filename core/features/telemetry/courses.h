#pragma once

#include "core/base/progress.h"
#include "core/features/telemetry/frame.h"

#include <cmath>

namespace faultline::telemetry {

/// The mean course of a sensor's metric around failures, beside that of healthy peers at the same moments.
struct Course {
    /// Of the failing less their peers.
    struct Difference {
        std::size_t failures = 0;
        double mean = 0;
        /// Half the width of its 95% interval; absent for one failure.
        std::optional<double> margin;

        bool isClear() const { return margin && std::abs(mean) > *margin; }
    };
    struct Step {
        /// From the bin in which the failure starts.
        Duration offset{};
        double peers = 0;
        Difference difference;

        double failing() const { return peers + difference.mean; }
    };

    FramePtr frame;
    std::size_t signal = 0;
    Duration step{};
    /// Those for which both have values, in order.
    std::vector<Step> steps;
    /// Over the last third of the time before the failure, which is `lead` long.
    Difference before;
    Duration lead{};
};
using CoursesPtr = std::shared_ptr<const std::vector<Course>>;

/// Each metric is followed in the first of `frames` that has it for several members. One that no failure
/// touches is left out.
std::vector<Course> followFailures(std::span<const FramePtr> frames, const Settings& settings,
                                   const Progress& progress);

} // namespace faultline::telemetry
