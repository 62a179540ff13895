#pragma once

#include "core/base/progress.h"
#include "core/features/telemetry/frame.h"

namespace faultline::telemetry {

/// One signal of each member against that of each other member.
struct MemberPairs {
    struct Pair {
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        std::uint32_t n = 0;
        double r = 0;
    };

    FramePtr frame;
    std::size_t signal = 0;
    /// Fewer than have the signal, if all would not fit in memory: then they are spread evenly.
    std::size_t compared = 0;
    /// Those that have an r, the highest first.
    std::vector<Pair> pairs;
};
using MemberPairsPtr = std::shared_ptr<const MemberPairs>;

MemberPairs pairMembers(FramePtr frame, std::size_t signal, const Progress& progress);

} // namespace faultline::telemetry
