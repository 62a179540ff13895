#pragma once

#include "core/catalog/baselines.h"
#include "core/features/outliers/fleet.h"

namespace faultline::outliers {

/// The thresholds by which one fleet is graded.
struct Thresholds {
    /// These three are in the fleet's unit.
    std::optional<double> expected;
    std::optional<double> warn;
    std::optional<double> ghr;
    /// Where the three come from, such as "the gb300 baseline"; empty if there are none.
    std::string origin;

    /// A node with fewer GPUs than this lacks some. 0 where that is not known.
    std::size_t gpusPerNode = 0;

    bool useZ = true;
    bool useMad = false;
    double z = -2;
    double mad = -2;
    double monitor = -1.5;
    double drain = -3;
    /// The least distance from the median, in percent, at which a subject gets a peer flag.
    double leastEffect = 0;
    /// The least distance from the median, in percent, at which a flag counts for a verdict.
    double countingEffect = 0;
    /// The user has moved this threshold and it is in use, so verdicts follow it and not `unlikelyOnce`.
    bool zMoved = false;
    bool madMoved = false;

    bool peersOnly() const { return !warn && !ghr; }
};

/// The test's own settings come first, then the SKU's baseline, then an imported one.
Thresholds thresholdsFor(const Fleet& fleet, const Settings& settings,
                         const std::optional<catalog::Baseline>& baseline);

/// A baseline that expects each fleet's median.
catalog::Baseline baselineFrom(const Fleets& fleets, std::string name);

} // namespace faultline::outliers
