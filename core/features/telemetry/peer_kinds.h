#pragma once

#include "core/features/telemetry/frame.h"

namespace faultline::telemetry {

/// The fewest peers to compare with. With fewer, a component's own values would set the reference.
inline constexpr std::size_t leastPeers = 5;

/// The members that have the signal, in groups of like hardware. Each has at least `leastPeers`.
std::vector<std::vector<std::size_t>> peerGroupsOf(const Frame& frame, const Signal& signal);

} // namespace faultline::telemetry
