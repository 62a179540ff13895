#include "core/features/nccl/run_class.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <set>

namespace faultline::nccl {
namespace {

using Extent = RunClass::Extent;
using Reach = RunClass::Reach;

std::set<GroupId> racksOf(std::span<const NodeId> nodes, const Topology& topology) {
    std::set<GroupId> racks;
    for (const auto node : nodes) {
        if (const auto rack = topology.rackOf(node)) {
            racks.insert(*rack);
        }
    }
    return racks;
}

bool hasPublishedShape(const RunClass& runClass) {
    return runClass.collective == allReduce && runClass.bytes == ncclBaselineBytes &&
           runClass.extent != Extent::node;
}

} // namespace

std::string RunClass::describe() const {
    static constexpr std::array extents = {"by rack", "groups", "pairs", "single nodes"};
    auto text = collective;
    if (bytes > 0) {
        text += " at " + formatBytes(bytes);
    }
    if (gpusPerNode > 0) {
        text += ", " + counted(gpusPerNode, "GPU") + " a node";
    }
    return fmt::format("{}, {}{}", text, extents.at(indexOf(extent)),
                       reach == Reach::acrossRacks ? " across racks" : "");
}

std::optional<GroupId> commonRack(std::span<const NodeId> nodes, const Topology& topology) {
    const auto racks = racksOf(nodes, topology);
    return racks.size() == 1 ? std::optional(*racks.begin()) : std::nullopt;
}

RunClass classOf(const NcclRun& run, const Snapshot& snapshot) {
    const auto nodes = run.nodes();
    const auto& topology = snapshot.topology();
    const auto racks = racksOf(nodes, topology);
    const auto* row = run.judgedRow();
    RunClass runClass{.collective = run.collective.empty() ? std::string(allReduce) : run.collective,
                      .gpusPerNode = run.gpusPerNode(),
                      .gpuModel = run.devices.empty() ? "" : snapshot.gpu(run.devices[0].gpu).model,
                      .bytes = run.finished && row != nullptr ? nominalBytes(row->bytes) : 0};
    if (nodes.size() == 1) {
        runClass.extent = Extent::node;
        return runClass;
    }
    const auto placed = countIf(nodes, [&](NodeId node) { return topology.rackOf(node).has_value(); });
    if (racks.size() > 1) {
        runClass.reach = Reach::acrossRacks;
    } else if (placed * 2 > nodes.size()) {
        runClass.reach = Reach::insideRack;
    }
    const auto rackSize =
        runClass.reach == Reach::insideRack ? topology.group(*racks.begin()).nodes.size() : 0;
    if (rackSize > 0 && placed * 2 > rackSize && (nodes.size() > 2 || rackSize == 2)) {
        runClass.extent = Extent::rack;
    } else if (nodes.size() == 2) {
        runClass.extent = Extent::pair;
    }
    return runClass;
}

std::string testIdOf(const RunClass& runClass) {
    std::string id(runClass.reach == Reach::acrossRacks ? catalog::ncclAcrossRacks : ncclTest);
    if (runClass.collective != allReduce) {
        id += "-" + runClass.collective;
    }
    if (runClass.bytes != ncclBaselineBytes && runClass.bytes > 0) {
        id += "-" + formatBytes(runClass.bytes);
        std::erase(id, ' ');
    }
    return runClass.extent == Extent::node ? id + "-nodes" : id;
}

const catalog::Limits* limitsFor(const RunClass& runClass, std::size_t nodes,
                                 const catalog::Baseline& baseline) {
    if (!baseline.allowsModel(runClass.gpuModel) || runClass.bytes == 0 ||
        baseline.gpusPerNode.value_or(runClass.gpusPerNode) != runClass.gpusPerNode) {
        return nullptr;
    }
    // With no topology, only its size can show that a run left its rack.
    const bool outgrowsRack =
        runClass.reach == Reach::unknown && nodes > baseline.nodesPerRack.value_or(nodes);
    return baseline.limitsFor(outgrowsRack && hasPublishedShape(runClass)
                                  ? std::string(catalog::ncclAcrossRacks)
                                  : testIdOf(runClass));
}

} // namespace faultline::nccl
