#include "core/features/topology/digest.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/findings/pages.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::topology {
namespace {

bool hasPlacements(const Request& request) {
    return !request.snapshot->topology().levels().empty();
}

/// A rack with fewer nodes than the fullest ones may have nodes that are down or not cabled.
void addShortRacks(const Topology& topology, std::vector<findings::Finding>& found) {
    constexpr std::size_t mostTold = 4;
    auto racks = topology.racks();
    const auto sizeOfRack = [&](GroupId rack) { return topology.group(rack).nodes.size(); };
    std::ranges::stable_sort(racks, {}, sizeOfRack);
    const auto usual = sizeOfRack(racks[racks.size() / 2]);
    for (const auto rack : firstOf(racks, mostTold)) {
        if (sizeOfRack(rack) < usual) {
            found.push_back({{Tone::notice, fmt::format("{} has {}, where the median {} has {}.",
                                                        shortened(topology.label(rack), 40),
                                                        counted(sizeOfRack(rack), "node"),
                                                        topology.levels()[*topology.rackLevel()], usual)},
                             page::overview,
                             rack});
        }
    }
}

Digest digestOfTopology(const Request& request) {
    constexpr std::size_t mostLevels = 3;
    const auto& snapshot = *request.snapshot;
    const auto& topology = snapshot.topology();
    const auto& levels = topology.levels();
    Digest digest{.summary = {.page = page::overview}, .counts = {{countOf("Nodes", snapshot.nodeCount())}}};
    std::vector<Phrase> parts;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const auto groups = topology.groupsAt(level);
        const auto [least, most] = std::ranges::minmax(
            mapped(groups, [&](GroupId group) { return topology.group(group).nodes.size(); }));
        const auto size =
            fmt::format("of {}{}", least < most ? fmt::format("{} to ", least) : "", counted(most, "node"));
        parts.emplace_back(fmt::format("{} ({} {})", levels[level], counted(groups.size(), "group"), size));
        if (level + mostLevels >= levels.size()) {
            digest.counts.counts.push_back(
                {"By " + levels[level], Value(groups.size()).text(0), Tone::plain, size});
        }
    }
    digest.summary.remark.text =
        counted(snapshot.nodeCount(), "node") + ", grouped by " + listed(parts, parts.size()) + ".";
    addShortRacks(topology, digest.findings);
    return digest;
}

} // namespace

constinit const std::array<EvidenceKind, 1> evidenceKinds = {
    {{{"topology", "Topology"}, EvidenceKind::Role::describes, 90, hasPlacements, digestOfTopology}}};

} // namespace faultline::topology
