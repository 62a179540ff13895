#include "core/cluster/location_names.h"

#include "core/cluster/topology.h"

#include <array>
#include <set>

namespace faultline {

void placeByLocationNames(std::span<const std::string> nodes, std::vector<Placement>& placements) {
    // Each group's name includes those of the enclosing groups, since every cabinet has a cage 1.
    static constexpr std::array<std::string_view, 4> schemes = {
        // Cray XT to XC: c11-2c1s4n1
        R"(^(?<slot>(?<cage>(?<cabinet>c\d+-\d+)c\d)s\d+)(?:[nag]\d+)?(?:\.|$))",
        // Cray EX: x1000c3s5b0n1
        R"(^(?<slot>(?<chassis>(?<cabinet>x\d+)c\d)s\d+)b\d+(?:n\d+)?(?:\.|$))",
        // BlueGene/L, P and Q: R02-M1-N0-C:J12-U11, R1A-M0-N04-J23
        R"(^(?<nodecard>(?<midplane>(?<rack>R[0-9A-Z]{2})-M[01])-N[0-9A-F]{1,2})(?:-[CIJ]|$))",
        // BlueGene's midplanes, and their link, service and fan cards: R02-M1-L3
        R"(^(?<midplane>(?<rack>R[0-9A-Z]{2})-M[01])(?:-[LSA]|$))"};

    std::set<std::string> given;
    for (const auto& placement : placements) {
        if (!placement.group.empty()) {
            given.insert(placement.level);
        }
    }
    for (const auto scheme : schemes) {
        for (auto& placement : placeByPattern(scheme, nodes)) {
            if (!given.contains(placement.level)) {
                placements.push_back(std::move(placement));
            }
        }
    }
}

} // namespace faultline
