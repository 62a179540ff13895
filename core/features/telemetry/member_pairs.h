#pragma once

#include "core/base/progress.h"
#include "core/features/telemetry/frame.h"

namespace faultline::telemetry {

/// The correlation of one signal between every two members.
struct MemberPairs {
    struct Pair {
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        std::uint32_t n = 0;
        double r = 0;
    };

    FramePtr frame;
    std::size_t signal = 0;
    /// The number of members compared. If not all would fit in memory, an even sample is taken.
    std::size_t compared = 0;
    /// The pairs that have an r, the highest first.
    std::vector<Pair> pairs;
};
using MemberPairsPtr = std::shared_ptr<const MemberPairs>;

MemberPairs pairMembers(FramePtr frame, std::size_t signal, const Progress& progress);

} // namespace faultline::telemetry
