#pragma once

#include "core/base/progress.h"
#include "core/features/telemetry/frame.h"

// How metrics move together. Below the system level, the bins of all the members are pooled.
namespace faultline::telemetry {

/// Two places in Frame::metrics.
struct SignalPair {
    std::size_t a = 0;
    std::size_t b = 0;

    bool operator==(const SignalPair&) const = default;
};

struct Coefficient {
    SignalPair pair;
    std::optional<double> r;
    /// The bins that hold both.
    std::size_t n = 0;
    /// Absent where the series are too short to shift.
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

/// r as one signal is moved against the other.
struct Lagged {
    struct Step {
        /// Positive when b follows a.
        Duration lag{};
        double r = 0;
        std::size_t n = 0;
    };

    SignalPair pair;
    std::optional<Step> strongest;
    /// Only when one pair is asked for.
    std::vector<Step> curve;
};

/// One for each pair, in their order.
std::vector<Lagged> findLags(const Frame& frame, std::span<const SignalPair> pairs, const Settings& settings,
                             const Progress& progress);

} // namespace faultline::telemetry
