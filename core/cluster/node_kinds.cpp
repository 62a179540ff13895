#include "core/cluster/node_kinds.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline {
namespace {

/// The words of a name, without what numbers its node: "r3-gpu012" gives "r gpu", and "vm00a3f" gives "vm".
std::string familyOfName(std::string_view name) {
    const auto plain = lower(name.substr(0, name.find('.')));
    std::string family;
    for (auto start = plain.begin(); (start = std::find_if(start, plain.end(), isLetter)) != plain.end();) {
        const auto end = std::find_if_not(start, plain.end(), isLetter);
        const std::string_view word(start, end);
        // Short words between digits are labels of places, as in "c1s7n2", or parts of a counter, as in
        // "vm00zk".
        const std::size_t least = start != plain.begin() && isDigit(*(start - 1)) ? 3 : 2;
        if (family.empty() ||
            (word.size() >= least && word.find_first_not_of("abcdef") != std::string_view::npos)) {
            family.append(word).append(" ");
        }
        start = end;
    }
    return family;
}

std::map<std::string, std::vector<NodeId>> nameFamiliesOf(const Snapshot& snapshot) {
    std::map<std::string, std::vector<NodeId>> families;
    for (std::size_t node = 0; node < snapshot.nodeCount(); ++node) {
        families[familyOfName(snapshot.name(idAt<NodeId>(node)))].push_back(idAt<NodeId>(node));
    }
    const auto isAlone = [](const auto& family) { return family.second.size() == 1; };
    // Where most names are unique, as a cloud's random ones are, they say nothing of a node's kind.
    constexpr std::size_t leastRandom = 4;
    if (const auto alone = countIf(families, isAlone);
        alone >= leastRandom && alone * 2 > snapshot.nodeCount()) {
        std::vector<NodeId> pooled;
        for (const auto& family : families) {
            if (isAlone(family)) {
                pooled.push_back(family.second[0]);
            }
        }
        std::erase_if(families, isAlone);
        families[""].insert(families[""].end(), pooled.begin(), pooled.end());
    }
    return families;
}

struct NodeHardware {
    std::string_view gpuModel;
    std::set<std::string_view> adapters;

    /// Whether it could be `other` with parts missing: a node may have lost an adapter, or never been listed.
    bool fitsInto(const NodeHardware& other) const {
        return (gpuModel.empty() || gpuModel == other.gpuModel) &&
               std::ranges::includes(other.adapters, adapters);
    }
    auto operator<=>(const NodeHardware&) const = default;
};

std::vector<bool> nodesWithGpus(const Snapshot& snapshot) {
    std::vector<bool> has(snapshot.nodeCount());
    const auto& records = snapshot.records();
    for (const auto& result : records.checks) {
        if (result.node != noNode && (result.check == gpuInventory || result.check == allocatableGpus ||
                                      result.part.kind == Part::Kind::gpu)) {
            has[indexOf(result.node)] = true;
        }
    }
    for (const auto& series : records.measurements) {
        for (const auto& reading : series.readings) {
            has[indexOf(reading.node)] = has[indexOf(reading.node)] || reading.gpu != GpuId::none;
        }
    }
    for (const auto& run : records.ncclRuns) {
        std::ranges::for_each(run.devices, [&](const auto& device) { has[indexOf(device.node)] = true; });
    }
    // Nobody makes NVIDIA's bug report of a node without GPUs.
    for (const auto& source : snapshot.sources()) {
        if (const auto node =
                source.format == "nvidia-bug-report" ? snapshot.findNode(source.host) : std::nullopt) {
            has[indexOf(*node)] = true;
        }
    }
    return has;
}

std::vector<NodeHardware> hardwareOfNodes(const Snapshot& snapshot) {
    auto hardware = mapped<NodeHardware>(listedGpuModels(snapshot),
                                         [](std::string_view model) { return NodeHardware{model}; });
    for (const auto& result : snapshot.records().checks) {
        if (result.node != noNode && result.check == portInventory) {
            const auto models = words(result.model);
            hardware[indexOf(result.node)].adapters.insert(models.begin(), models.end());
        }
    }
    return hardware;
}

} // namespace

std::vector<std::string_view> listedGpuModels(const Snapshot& snapshot) {
    std::vector<std::string_view> models(snapshot.nodeCount());
    for (const auto& result : snapshot.records().checks) {
        if (result.node != noNode && result.check == gpuInventory && !result.model.empty()) {
            models[indexOf(result.node)] = result.model;
        }
    }
    return models;
}

NodeKinds nodeKindsOf(const Snapshot& snapshot) {
    const auto hardware = hardwareOfNodes(snapshot);
    const auto hasGpus = nodesWithGpus(snapshot);
    NodeKinds kinds{.ofNode = std::vector<std::uint32_t>(snapshot.nodeCount())};
    for (const auto& [family, nodes] : nameFamiliesOf(snapshot)) {
        std::map<NodeHardware, std::size_t> counts;
        std::ranges::for_each(nodes, [&](NodeId node) { ++counts[hardware[indexOf(node)]]; });
        std::map<const NodeHardware*, std::uint32_t> places;
        for (const auto node : nodes) {
            const auto& own = hardware[indexOf(node)];
            const auto commonest = std::ranges::max_element(counts, {}, [&](const auto& entry) {
                return std::tuple(own.fitsInto(entry.first), entry.first != NodeHardware(), entry.second);
            });
            const auto [place, added] =
                places.try_emplace(&commonest->first, static_cast<std::uint32_t>(kinds.all.size()));
            auto& kind = added ? kinds.all.emplace_back() : kinds.all[place->second];
            kind.nodes.push_back(node);
            kind.gpuModel = commonest->first.gpuModel;
            kind.hasGpus = kind.hasGpus || hasGpus[indexOf(node)];
            kinds.ofNode[indexOf(node)] = place->second;
        }
    }
    return kinds;
}

} // namespace faultline
