#pragma once

#include "core/cluster/check_result.h"

#include <span>

namespace faultline::health {

/// The network ports that the nodes of one kind should have.
struct PortExpectation {
    /// From the baseline, if it describes these nodes.
    std::optional<std::size_t> ports;
    std::optional<std::size_t> gbps;
    /// A port that is down or slow on all listed nodes is so by design, if they are at least this many.
    std::size_t leastAlike = 3;
};

/// Takes the results of like nodes. Marks spare ports as only noted, and fails listings whose ports are all
/// slower than expected.
void judgePortListings(std::span<CheckResult* const> results, const PortExpectation& expected);

} // namespace faultline::health
