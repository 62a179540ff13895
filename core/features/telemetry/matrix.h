#pragma once

#include "core/base/progress.h"
#include "core/features/telemetry/frame.h"

// Correlations between metrics. Below the system level, the bins of all the members are pooled.
namespace faultline::telemetry {

/// Two indexes into Frame::metrics.
struct SignalPair {
    std::size_t a = 0;
    std::size_t b = 0;

    bool operator==(const SignalPair&) const = default;
};

struct Coefficient {
    SignalPair pair;
    std::optional<double> r;
    /// The number of bins in which both have a value.
    std::size_t n = 0;
    /// From stats::ShiftTest. Absent if the series are too short for it.
    std::optional<double> p;
    /// Why there is no r.
    std::string reason;

    bool couldBeChance(double alpha) const { return p.value_or(1) >= alpha; }
};

struct Correlations {
    FramePtr frame;
    std::vector<std::size_t> metrics;
    /// Each of `metrics` against each later one.
    std::vector<Coefficient> pairs;
};
using CorrelationsPtr = std::shared_ptr<const Correlations>;

Correlations correlate(FramePtr frame, std::vector<std::size_t> metrics, const Progress& progress);

/// The cross-correlation of two signals: r as one is shifted in time against the other.
struct Lagged {
    struct Step {
        /// Positive when b follows a.
        Duration lag{};
        double r = 0;
        std::size_t n = 0;
    };

    SignalPair pair;
    std::optional<Step> strongest;
    /// r at every lag. It is filled only if findLags() was given a single pair.
    std::vector<Step> curve;
};

/// A result for each of `pairs`, in their order.
std::vector<Lagged> findLags(const Frame& frame, std::span<const SignalPair> pairs, const Settings& settings,
                             const Progress& progress);

} // namespace faultline::telemetry
