#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace faultline {

/// A switch of a fabric, as far as its place among the tiers depends on it.
struct CabledSwitch {
    std::size_t hosts = 0;
    /// The indexes of the switches that it is cabled to, each once.
    std::vector<std::uint32_t> neighbours = {};
};

/// For each switch: 1 for a leaf, 2 for a spine and so on; 0 for one from which no host can be reached.
std::vector<std::uint8_t> tiersOf(std::span<const CabledSwitch> switches);

} // namespace faultline
