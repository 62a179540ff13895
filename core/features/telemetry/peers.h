#pragma once

#include "core/base/progress.h"
#include "core/features/telemetry/frame.h"

// Finds components that run hotter, or draw more or less power, than their peers under like load.
namespace faultline::telemetry {

/// One metric of power or temperature, across the members of a level.
struct Comparison {
    struct Standing {
        std::size_t member = 0;
        std::size_t bins = 0;
        /// Its mean load, and the mean value that its peers read under the same loads.
        double load = 0;
        double expected = 0;
        /// Its mean excess over `expected`, with a tenth of its bins trimmed at either extreme.
        double offset = 0;
        /// The modified z of its offset among those of like hardware.
        std::optional<double> z;
        bool standsOut = false;
    };

    FramePtr frame;
    std::size_t signal = 0;
    /// The signal used as the load. Without one, temperatures are compared as they are, and power is not
    /// judged.
    std::optional<std::size_t> load;
    /// The members that stand out first, and then by the size of the offset.
    std::vector<Standing> standings;
};
using ComparisonsPtr = std::shared_ptr<const std::vector<Comparison>>;

/// Each metric is compared in the first of `frames` that has it for enough members.
std::vector<Comparison> comparePeers(std::span<const FramePtr> frames, const Settings& settings,
                                     const Progress& progress);

/// Whether some member has enough readings to stand out, if it differs.
bool canJudge(const Comparison& comparison);

/// A component that stands out from its peers, in the form that verdicts use.
struct PeerOutlier {
    enum class Kind : std::uint8_t { hot, morePower, lessPower };

    Kind kind = Kind::hot;
    /// Absent for a rack, a power module and the like.
    std::optional<NodeId> node;
    std::string component;
    std::string metric;
    double offset = 0;
    double z = 0;
    /// "gb152 runs 11.8 °C hotter than its peers at the same gpu_util, by its gpu_temp."
    Phrase sentence;
    /// The first line of its sensor.
    Evidence evidence;
};
/// The furthest from their peers first.
std::vector<PeerOutlier> peerOutliersIn(std::span<const Comparison> comparisons);

} // namespace faultline::telemetry
