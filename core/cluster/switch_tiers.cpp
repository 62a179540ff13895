#include "core/cluster/switch_tiers.h"

#include "core/base/ranges.h"

#include <utility>

namespace faultline {

std::vector<std::uint8_t> tiersOf(std::span<const CabledSwitch> switches) {
    // A spine may have a management host or two; it is still above the switches that have more.
    auto below = indexesWhere<std::uint32_t>(switches.size(), [&](std::uint32_t at) {
        const auto hosts = switches[at].hosts;
        return hosts > 0 && countIf(switches[at].neighbours,
                                    [&](auto other) { return switches[other].hosts > 2 * hosts; }) < 2;
    });
    std::vector<std::uint8_t> tiers(switches.size());
    std::ranges::for_each(below, [&](auto leaf) { tiers[leaf] = 1; });
    // Cables have no direction, so a switch's height is its distance from the leaves.
    constexpr std::uint8_t highest = 64;
    for (std::uint8_t tier = 2; !below.empty() && tier <= highest; ++tier) {
        for (const auto at : std::exchange(below, {})) {
            for (const auto other : switches[at].neighbours) {
                if (tiers[other] == 0) {
                    tiers[other] = tier;
                    below.push_back(other);
                }
            }
        }
    }
    return tiers;
}

} // namespace faultline
