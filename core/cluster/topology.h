#pragma once

#include "core/base/phrase.h"
#include "core/cluster/records.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace faultline {

/// A rack, chassis, switch or any other set of nodes that share something.
struct Group {
    std::size_t level = 0;
    std::string name;
    std::vector<NodeId> nodes;
};

/// Each level groups the nodes in its own way. Levels need not nest, and a node may lack any of them.
class Topology {
public:
    Topology() = default;
    /// Where placements disagree, the last one counts. An empty `rackLevel` picks the level most like a rack.
    Topology(std::span<const Placement> placements, std::span<const std::string> nodes,
             std::string_view rackLevel);

    /// The level names, from the one with the fewest groups to the one with the most.
    const std::vector<std::string>& levels() const { return levels_; }
    const std::vector<Group>& groups() const { return groups_; }
    const Group& group(GroupId id) const { return groups_[indexOf(id)]; }
    std::optional<GroupId> find(std::string_view level, std::string_view name) const;
    std::optional<GroupId> groupOf(NodeId node, std::size_t level) const {
        return membership_[level][indexOf(node)];
    }
    std::vector<GroupId> groupsAt(std::size_t level) const;
    /// Whether each group of `inner` lies within one group of `outer`.
    bool nests(std::size_t inner, std::size_t outer) const;

    std::optional<std::size_t> rackLevel() const { return rackLevel_; }
    std::optional<GroupId> rackOf(NodeId node) const {
        return rackLevel_ ? groupOf(node, *rackLevel_) : std::nullopt;
    }
    std::vector<GroupId> racks() const { return rackLevel_ ? groupsAt(*rackLevel_) : std::vector<GroupId>(); }
    /// Sorts nodes by rack, and within a rack by the levels that nest in it. Nodes in no group come last.
    std::vector<NodeId> inOrder(std::vector<NodeId> nodes) const;

    /// The group's name, with a UUID cut to its first part.
    std::string shortName(GroupId id) const;
    /// The short name, after the level's name if it would say little alone: "row A", but "rack3".
    std::string label(GroupId id) const;

    /// Disagreements between sources, and settings that had no effect.
    const std::vector<Remark>& remarks() const { return remarks_; }

private:
    void addLevel(std::string name, std::span<const std::string_view> groupOfNode);
    void chooseRackLevel(std::string_view wanted);
    void rankNodes(std::size_t count);

    std::vector<std::string> levels_;
    std::vector<Group> groups_;
    std::vector<std::vector<std::optional<GroupId>>> membership_;
    std::optional<std::size_t> rackLevel_;
    /// By NodeId, its place in inOrder().
    std::vector<std::uint32_t> ranks_;
    std::vector<Remark> remarks_;
};

/// Places nodes by a pattern over their names: either "gpu-{rack}-{chassis}-*", or a regular
/// expression whose named groups are the levels.
std::vector<Placement> placeByPattern(std::string_view pattern, std::span<const std::string> nodes);

} // namespace faultline
