#pragma once

#include "core/catalog/baselines.h"
#include "core/cluster/snapshot.h"

namespace faultline::nccl {

/// What makes runs alike. Only runs of one class are compared with each other.
struct RunClass {
    enum class Extent : std::uint8_t {
        /// The run covers more than half of one rack.
        rack,
        group,
        pair,
        node
    };
    enum class Reach : std::uint8_t { insideRack, acrossRacks, unknown };

    Extent extent = Extent::group;
    Reach reach = Reach::unknown;
    /// A run of unknown collective counts with all_reduce.
    std::string collective;
    std::size_t gpusPerNode = 0;
    std::string gpuModel;
    /// The nominal message size at which it is judged; 0 for a run that did not finish.
    std::uint64_t bytes = 0;

    auto operator<=>(const RunClass&) const = default;
    /// "all_reduce at 16 GiB, 4 GPUs a node, by rack"
    std::string describe() const;
};

RunClass classOf(const NcclRun& run, const Snapshot& snapshot);

/// The rack of the nodes whose rack is known. Absent if there is none, or more than one.
std::optional<GroupId> commonRack(std::span<const NodeId> nodes, const Topology& topology);

/// The name of the baseline's entry for runs of this class and size: "nccl", "nccl-across", or for
/// runs that the published figures do not cover, a longer one such as "nccl-alltoall-8GiB".
std::string testIdOf(const RunClass& runClass);

/// Null unless the baseline has figures for such runs on such hardware.
const catalog::Limits* limitsFor(const RunClass& runClass, std::size_t nodes,
                                 const catalog::Baseline& baseline);

} // namespace faultline::nccl
