#pragma once

#include "core/cluster/check_result.h"

#include <span>

namespace faultline::health {

/// What the nodes of one kind should have.
struct PortExpectation {
    /// The baseline's, where it describes them.
    std::optional<std::size_t> ports;
    std::optional<std::size_t> gbps;
    /// On how many nodes a port must be down or slow, and on all that were listed, to be built that way.
    std::size_t leastAlike = 3;
};

/// Of the results of like nodes, notes the ports that are spares, and fails the listings whose ports are all
/// slow.
void judgePortListings(std::span<CheckResult* const> results, const PortExpectation& expected);

} // namespace faultline::health
