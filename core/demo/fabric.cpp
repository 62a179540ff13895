#include "core/demo/fabric.h"

#include "core/base/ranges.h"
#include "core/demo/story.h"

namespace faultline::demo {

SimulatedFabric fabricOfRound(bool isSecond) {
    SimulatedFabric fabric;
    const std::vector<std::string> spines = {"spine1", "spine2", "spine3", "spine4"};
    for (int rack = 1; rack <= racks; ++rack) {
        fabric.addGroup(mapped(nodesOfRack(rack), hostOf), 2, spines);
    }
    // Boots and congestion, which name no cable.
    for (auto& [lower, upper, rate] : fabric.cables) {
        if (upper.device.starts_with("leaf")) {
            upper.counts = {{"LinkDownedCounter", isSecond ? 2 : 1},
                            {"SymbolErrorCounter", isSecond ? 14 : 6}};
        } else if (isSecond) {
            lower.counts = {{"PortXmitWait", 1'830'000 * upper.port}};
        }
    }
    if (isSecond) {
        fabric.cableAt(hostOf(slowNcclNode) + " mlx5_1").rate = "2xNDR";
        fabric.count(erringTrunk.first, erringTrunk.second, "SymbolErrorCounter") = 55'000;
    }
    return fabric;
}

} // namespace faultline::demo
